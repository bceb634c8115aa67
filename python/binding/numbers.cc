#include "python/binding/numbers.h"

#include "python/binding/dlpack.h"
#include "python/binding/engine.h"

namespace stridewise::python {
namespace {

bool is_index(nb::handle object) {
  return !PyBool_Check(object.ptr()) && PyIndex_Check(object.ptr()) != 0;
}

bool read_list(nb::handle list, Dims& into) {
  into.reserve(PyList_GET_SIZE(list.ptr()));
  // An item's `__index__` may change the list, so its length is read anew and the item is held.
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(list.ptr()); ++i) {
    const std::optional<int64_t> number = read_int(nb::borrow(PyList_GET_ITEM(list.ptr(), i)));
    if (!number) return false;
    into.push_back(*number);
  }
  return true;
}

IntsRead read_array(const Tensor& array, Dims& into) {
  if (array.rank() > 1 || !(is_integer(array.dtype) || array.layout.empty())) {
    fail(ErrorType::TypeError, "expected integers in one dimension, not {} of sizes {}",
         array.dtype, array.sizes());
  }
  if (!array.layout.empty()) {
    into.resize(array.numel(), boost::container::default_init);
    const std::span bytes = std::as_writable_bytes(std::span(into.data(), into.size()));
    device().copy({DType::Int64, row_major(array.sizes()), borrow(bytes)}, array);
  }
  return array.rank() == 0 ? IntsRead::Single : IntsRead::Several;
}

}  // namespace

std::optional<int64_t> read_int(nb::handle object) {
  if (!PyLong_CheckExact(object.ptr()) && !is_index(object)) return std::nullopt;
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow != 0) fail(ErrorType::ValueError, "Overflow when unpacking long long");
  if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return number;
}

std::optional<int64_t> read_seed(nb::handle object) {
  if (!is_index(object)) return std::nullopt;
  const auto bits = static_cast<int64_t>(PyLong_AsUnsignedLongLongMask(object.ptr()));
  if (bits == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return bits;
}

bool read_ints(std::span<PyObject* const> items, Dims& into) {
  into.reserve(items.size());
  for (PyObject* item : items) {
    const std::optional<int64_t> number = read_int(item);
    if (!number) return false;
    into.push_back(*number);
  }
  return true;
}

IntsRead read_ints(nb::handle object, Dims& into) {
  const auto several = [](bool read) { return read ? IntsRead::Several : IntsRead::Nothing; };
  PyObject* raw = object.ptr();
  if (PyTuple_Check(raw)) {
    const auto count = static_cast<std::size_t>(PyTuple_GET_SIZE(raw));
    return several(read_ints({PySequence_Fast_ITEMS(raw), count}, into));
  }
  if (PyList_Check(raw)) return several(read_list(object, into));
  if (!PyLong_CheckExact(raw)) {
    if (PyRange_Check(raw)) return several(read_list(checked(PySequence_List(raw)), into));
    if (const TensorObject* ours = as_tensor(object)) {
      // A copy of the layout, which another thread may change while the GIL is released.
      return read_array(Tensor(dense(*ours, "a list of ints")), into);
    }
    if (has_dlpack(object)) return read_array(borrow_array(object), into);
  }
  return read_ints({&raw, 1}, into) ? IntsRead::Single : IntsRead::Nothing;
}

std::optional<Scalar> read_scalar(nb::handle object) {
  PyObject* raw = object.ptr();
  if (PyFloat_Check(raw)) return PyFloat_AS_DOUBLE(raw);
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return *read_int(object);
  if (PyComplex_Check(raw)) {
    return Complex<double>{PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw)};
  }
  // NumPy's scalars, and any library's tensors of rank 0.
  if (!nb::getattr(object, "ndim", nb::none()).equal(nb::int_(0))) return std::nullopt;
  const nb::object number = object.attr("item")();
  return number.type().is(object.type()) ? std::nullopt : read_scalar(number);
}

}  // namespace stridewise::python
