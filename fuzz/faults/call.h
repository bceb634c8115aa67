// One call of an op, as a planted fault sees it. The fault may change the arguments, run the
// optimized op, and change its result. If it does not run the op, that happens after it.
#pragma once

#include <deque>

#include "spec/backend.h"

namespace stridewise::faults {

// A valid call that an earlier step of the same case made.
struct Past {
  const Op* op;
  std::optional<Value> self;  // As it was before the call.
  Value result;
};

class Call {
 public:
  Call(Backend& right, const Op& op, std::span<const Argument> arguments,
       std::span<const Past> history);

  const Op& op() const { return op_; }

  // Null unless the op has this parameter and it holds a `T`.
  template <class T>
  const T* get(std::string_view name) const {
    const auto position = op_.find(name);
    return position ? std::get_if<T>(&arguments_[*position]) : nullptr;
  }
  int64_t number(std::string_view name) const { return *get<int64_t>(name); }
  const Dims& dims(std::string_view name) const { return *get<Dims>(name); }
  bool has_format(MemoryFormat format) const;
  // A dimension of a valid call, counted from the front.
  int64_t dim(std::string_view name = "dim") const;
  const Value& value(std::string_view name = "self") const { return **get<const Value*>(name); }
  const Tensor& tensor(std::string_view name) const { return detail::dense(value(name)); }
  const Tensor& self() const { return tensor("self"); }
  const Jagged& jagged() const { return std::get<Jagged>(value()); }
  const StridedNested& strided() const { return std::get<StridedNested>(value()); }
  const Tensor* out() const { return get<const Value*>("out") ? &tensor("out") : nullptr; }
  TensorList tensors() const { return detail::Unpack<TensorList>::from(arguments_[0]); }

  void set(std::string_view name, Argument argument);
  Value& replace(std::string_view name, Value value);
  // A copy that takes the place of a tensor argument. The caller's tensor stays as it is.
  Tensor& edit(std::string_view name = "self") {
    return std::get<Tensor>(replace(name, tensor(name)));
  }
  void set_tensors(const TensorList& tensors);

  // Runs the optimized op on the arguments as they are now. Throws what that throws.
  Value& run();
  // The result, from the last `run` or `give`, or else from a first `run`.
  Value& answer() { return result_ ? *result_ : run(); }
  template <class T = Tensor>
  T& result() {
    return std::get<T>(answer());
  }
  void give(Value result) { result_ = std::move(result); }
  // Runs the op, and says whether the call is invalid.
  bool refused();

  // Empty for a fault that one call can show.
  std::span<const Past> history() const { return history_; }
  // The latest call that returned this very view, if any did.
  const Past* origin(const Value& value) const;
  bool made_by(const Value& value, const Op& op) const;

 private:
  Backend& right_;
  const Op& op_;
  std::vector<Argument> arguments_;
  std::span<const Past> history_;
  std::deque<Value> edited_;
  std::optional<Value> result_;
};

}  // namespace stridewise::faults
