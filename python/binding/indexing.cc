#include "python/binding/indexing.h"

#include <algorithm>

#include "python/binding/dlpack.h"
#include "python/binding/engine.h"
#include "python/binding/numbers.h"
#include "spec/ops.h"

namespace stridewise::python {
namespace {

Value apply(const Op& op, const Value& self, auto... rest) {
  const std::array<Argument, 1 + sizeof...(rest)> arguments{&self, rest...};
  return backend().call(op, arguments);
}

Value sliced(const Value& value, int64_t dim, PyObject* slice) {
  Py_ssize_t start = 0;
  Py_ssize_t stop = 0;
  Py_ssize_t step = 0;
  if (PySlice_Unpack(slice, &start, &stop, &step) < 0) throw nb::python_error();
  if (step < 0) fail(ErrorType::ValueError, "step must be greater than zero");
  // A whole dimension needs no op, so that it may be a ragged one.
  if (start == 0 && stop == PY_SSIZE_T_MAX && step == 1) return value;
  return apply(ops::slice, value, dim, int64_t{start}, int64_t{stop}, int64_t{step});
}

int64_t position(nb::handle index) {
  const bool is_array = !PyLong_CheckExact(index.ptr()) && has_dlpack(index);
  const std::optional<int64_t> number = is_array ? std::nullopt : read_int(index);
  if (!number) {
    fail(ErrorType::IndexError, "only integers, slices, None and ... are valid indices, not {}",
         class_name(index));
  }
  return *number;
}

nb::object view_at(const TensorObject& self, nb::handle index) {
  PyObject* single = index.ptr();
  const std::span<PyObject*> items =
      PyTuple_Check(single) ? std::span(PySequence_Fast_ITEMS(single), PyTuple_GET_SIZE(single))
                            : std::span(&single, 1);
  const int64_t ellipses = std::ranges::count(items, Py_Ellipsis);
  if (ellipses > 1) fail(ErrorType::IndexError, "an index can only have a single ellipsis");
  Value view = self.value;
  const int64_t indexed = std::ssize(items) - ellipses - std::ranges::count(items, Py_None);
  const int64_t skipped = rank_of(self) - indexed;
  if (skipped < 0) {
    fail(ErrorType::IndexError, "too many indices for tensor of dimension {}", rank_of(self));
  }

  int64_t dim = 0;
  for (PyObject* item : items) {
    if (item == Py_Ellipsis) {
      dim += skipped;
    } else if (item == Py_None) {
      view = apply(ops::unsqueeze, view, dim++);
    } else if (PySlice_Check(item)) {
      view = sliced(view, dim++, item);
    } else {
      view = apply(ops::select, view, dim, position(item));
    }
  }
  return to_python(std::move(view));
}

}  // namespace

void add_indexing(TensorClass& type) { type.def("__getitem__", view_at, nb::arg("index").none()); }

}  // namespace stridewise::python
