// The Python class `Tensor`, which holds a dense or a nested tensor.
#pragma once

#include "python/binding/errors.h"
#include "spec/tensor.h"

namespace stridewise::python {

struct TensorObject {
  Value value;
  // Calls in progress that refer to `value`. One that released the GIL relies on it not changing.
  int users = 0;
};

using TensorClass = nb::class_<TensorObject>;

inline PyTypeObject* tensor_type = nullptr;

// Null if `object` is of another type.
inline TensorObject* as_tensor(nb::handle object) {
  if (Py_TYPE(object.ptr()) != tensor_type || !nb::inst_ready(object)) return nullptr;
  return nb::inst_ptr<TensorObject>(object);
}

// A `Tensor`, a tuple of them, or a bool.
nb::object to_python(Value&& value);

int64_t rank_of(const TensorObject& self);

// Refuses a nested tensor, which has no `property`.
const Tensor& dense(const TensorObject& self, std::string_view property);

// Adds the class, with everything but its ops, indexing and DLPack.
TensorClass add_tensor_class(nb::module_& module);

}  // namespace stridewise::python
