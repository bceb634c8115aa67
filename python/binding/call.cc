#include "python/binding/call.h"

#include <algorithm>
#include <boost/container/static_vector.hpp>

#include "python/binding/constants.h"
#include "python/binding/defaults.h"
#include "python/binding/dlpack.h"
#include "python/binding/engine.h"
#include "python/binding/numbers.h"
#include "spec/ops.h"

namespace stridewise::python {
namespace {

constexpr std::size_t kMostParameters = 10;

bool is_same_tensor(const Value& given, const Value& result) {
  const auto* before = std::get_if<Tensor>(&given);
  const auto* after = std::get_if<Tensor>(&result);
  if (before == nullptr || after == nullptr || before->storage != after->storage) return false;
  return before->dtype == after->dtype && before->layout == after->layout;
}

class Call {
 public:
  explicit Call(const Spelling& spelling) : spelling_(spelling), op_(spelling.op) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    for (TensorObject* tensor : used_) --tensor->users;
  }

  void bind(PyObject* self, std::span<PyObject* const> positional, PyObject* keywords) {
    PyObject* const* keyword_values = positional.data() + positional.size();
    std::size_t count = 0;
    if (self != nullptr) given_[count++] = self;
    if (count + positional.size() > spelling_.positional) {
      if (!spelling_.variadic) refuse_count(count + positional.size());
      spread_ = positional.subspan(1 - count);
      positional = positional.first(2 - count);
    }
    for (PyObject* argument : positional) given_[count++] = argument;
    if (keywords != nullptr) {
      for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(keywords); ++i) {
        bind_keyword(PyTuple_GET_ITEM(keywords, i), keyword_values[i]);
      }
    }
    if (spelling_.like_range && count == 2 && given_[2] == nullptr) std::swap(given_[1], given_[2]);
  }

  nb::object run() {
    for (const Spelling::Parameter& parameter : spelling_.parameters) {
      PyObject*& given = given_[arguments_.size()];
      if (given == Py_None && !parameter.required()) given = nullptr;
      if (given == nullptr) {
        push_omitted(parameter);
      } else if (!push(parameter, given)) {
        refuse_type(parameter, given);
      }
    }
    const std::optional<std::size_t> destination = op_.destination();
    if (destination && given_[*destination] != nullptr) return write(given_[*destination]);
    Value result = backend().call(op_, {arguments_.data(), arguments_.size()});
    if (op_.may_return_self && is_same_tensor(used_[0]->value, result)) {
      return nb::borrow(given_[0]);
    }
    return to_python(std::move(result));
  }

 private:
  void bind_keyword(PyObject* keyword, PyObject* value) {
    const auto& parameters = spelling_.parameters;
    auto found = std::ranges::find(parameters, keyword, &Spelling::Parameter::keyword);
    if (found == parameters.end()) {
      // A name that was built at run time is not interned.
      found = std::ranges::find_if(parameters, [keyword](const Spelling::Parameter& parameter) {
        return PyUnicode_Compare(parameter.keyword, keyword) == 0;
      });
    }
    if (found == parameters.end()) {
      fail(ErrorType::TypeError, "{}() got an unexpected keyword argument '{}'", op_.name,
           nb::borrow<nb::str>(keyword).c_str());
    }
    if (std::exchange(given_[found - parameters.begin()], value) != nullptr) {
      fail(ErrorType::TypeError, "{}() got multiple values for argument '{}'", op_.name,
           nb::borrow<nb::str>(keyword).c_str());
    }
  }

  void push_omitted(const Spelling::Parameter& parameter) {
    if (parameter.required()) {
      fail(ErrorType::TypeError, "{}() missing required argument '{}'", op_.name,
           PyUnicode_AsUTF8(parameter.keyword));
    }
    if (parameter.is_seed) {
      arguments_.emplace_back(next_seed());
    } else if (parameter.type == ParamType::Preserve) {
      arguments_.emplace_back(default_preserve());
    } else {
      arguments_.push_back(parameter.omitted);
    }
  }

  // Each `push` returns false if the object is of the wrong type.
  bool push(const Spelling::Parameter& parameter, PyObject*& given) {
    // clang-format off
    switch (parameter.type) {
      case ParamType::Tensor: return &op_ == &ops::item_at ? push_list(given) : push_tensor(given);
      case ParamType::Tensors: return push_tensors(given);
      case ParamType::Bool:
        return PyBool_Check(given) && push_read(std::optional(given == Py_True));
      case ParamType::Int: return push_read(parameter.is_seed ? read_seed(given) : read_int(given));
      case ParamType::Ints: return push_ints(given, false);
      case ParamType::IntOrInts: return push_ints(given, true);
      case ParamType::Scalar: return push_read(read_scalar(given));
      case ParamType::DType: return push_read(read_constant<DType>(given));
      case ParamType::MemoryFormat: return push_read(read_constant<MemoryFormat>(given));
      case ParamType::NestedLayout: return push_read(read_constant<NestedLayout>(given));
      case ParamType::Generator: return push_read(read_constant<Generator>(given));
      case ParamType::Preserve: break;
    }
    // clang-format on
    return push_read(read_constant<Preserve>(given));
  }

  template <class T>
  bool push_read(const std::optional<T>& value) {
    if (value) arguments_.emplace_back(std::in_place_type<T>, *value);
    return value.has_value();
  }

  bool push_ints(PyObject* given, bool may_be_single) {
    Dims& ints = std::get<Dims>(arguments_.emplace_back(std::in_place_type<Dims>));
    if (!spread_.empty()) return read_ints(spread_, ints);
    const IntsRead read = read_ints(given, ints);
    if (read == IntsRead::Single && may_be_single) arguments_.back() = int64_t{ints[0]};
    return read != IntsRead::Nothing;
  }

  // Another library's array is replaced by a tensor on its memory.
  const Value* use(PyObject*& given) {
    TensorObject* tensor = as_tensor(given);
    if (tensor == nullptr) {
      if (!has_dlpack(given)) return nullptr;
      given = held_.emplace_back(to_python(from_dlpack(given))).ptr();
      tensor = as_tensor(given);
    }
    used_.push_back(tensor);
    ++tensor->users;
    return &tensor->value;
  }

  bool push_tensor(PyObject*& given) {
    const Value* value = use(given);
    arguments_.emplace_back(value);
    return value != nullptr;
  }

  bool push_tensors(PyObject* given) {
    if (!PyList_Check(given) && !PyTuple_Check(given)) return false;
    // A tuple keeps the items alive, whatever happens to a list.
    const nb::handle items = held_.emplace_back(checked(PySequence_Tuple(given)));
    std::vector<const Value*> values(PyTuple_GET_SIZE(items.ptr()));
    for (std::size_t i = 0; i < values.size(); ++i) {
      PyObject* item = PyTuple_GET_ITEM(items.ptr(), i);
      values[i] = use(item);
      if (values[i] == nullptr) {
        fail(ErrorType::TypeError, "expected Tensor as element {} in argument 0, but got {}", i,
             class_name(item));
      }
    }
    arguments_.emplace_back(std::move(values));
    return true;
  }

  bool push_list(PyObject* given) {
    if (!push_tensors(given)) return false;
    list_ = std::make_unique<Value>(detail::Unpack<TensorList>::from(arguments_.back()));
    arguments_.back() = list_.get();
    return true;
  }

  nb::object write(PyObject* object) {
    TensorObject& destination = *as_tensor(object);
    if (is_read_only(destination.value)) {
      fail(ErrorType::RuntimeError, "{}(): the tensor is on read-only memory; clone() it first",
           op_.name);
    }
    Value result = backend().call(op_, {arguments_.data(), arguments_.size()});
    if (std::holds_alternative<Tensor>(result) && !is_same_tensor(destination.value, result)) {
      if (destination.users > std::ranges::count(used_, &destination)) {
        fail(ErrorType::RuntimeError, "{}(): another thread is using the tensor to be resized",
             op_.name);
      }
      destination.value = std::move(result);
    }
    return nb::borrow(object);
  }

  [[noreturn]] void refuse_count(std::size_t count) const {
    fail(ErrorType::TypeError, "{}() takes at most {} positional arguments but {} were given",
         op_.name, spelling_.positional, count);
  }

  [[noreturn]] void refuse_type(const Spelling::Parameter& parameter, nb::handle given) const {
    std::string found = class_name(given);
    if (PyUnicode_Check(given.ptr())) found = nb::repr(given).c_str();
    if (!spread_.empty() || PyList_Check(given.ptr()) || PyTuple_Check(given.ptr())) {
      found = "a sequence of other items";
    }
    fail(ErrorType::TypeError, "{}(): argument '{}' must be {}, not {}", op_.name,
         PyUnicode_AsUTF8(parameter.keyword), parameter.type, found);
  }

  const Spelling& spelling_;
  const Op& op_;
  std::array<PyObject*, kMostParameters> given_{};
  std::span<PyObject* const> spread_;  // The sizes of `x.view(2, 3)`.
  boost::container::small_vector<nb::object, 2> held_;
  std::unique_ptr<Value> list_;
  boost::container::small_vector<TensorObject*, 16> used_;
  boost::container::static_vector<Argument, kMostParameters> arguments_;
};

// Whether the only argument after `self`, given by position or by keyword, is a dtype.
bool passes_dtype(PyObject* self, std::span<PyObject* const> positional, PyObject* keywords) {
  const std::size_t count = positional.size() + (keywords ? PyTuple_GET_SIZE(keywords) : 0);
  if (count != (self == nullptr ? 2 : 1)) return false;
  PyObject* last = positional.data()[count - 1];
  if (PyLong_CheckExact(last) || PyTuple_Check(last) || PyList_Check(last)) return false;
  return read_constant<DType>(last).has_value();
}

}  // namespace

const Spelling& spelling_of(const Op& op) {
  static const auto* const spellings = [] {
    auto* all = new std::vector<Spelling>;
    for (const Op* each : all_ops()) {
      if (each->params.size() > kMostParameters) throw std::logic_error("raise kMostParameters");
      all->emplace_back(*each);
    }
    return all;
  }();
  return (*spellings)[op.index];
}

nb::object call(const Spelling& spelling, PyObject* self, std::span<PyObject* const> positional,
                PyObject* keywords) {
  const bool other = spelling.with_dtype != nullptr && passes_dtype(self, positional, keywords);
  Call pending(other ? spelling_of(*spelling.with_dtype) : spelling);
  pending.bind(self, positional, keywords);
  return pending.run();
}

}  // namespace stridewise::python
