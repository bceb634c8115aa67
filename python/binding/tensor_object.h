// What a Python `Tensor`, dense or nested, tells about itself.
#pragma once

#include "python/binding/tensor_type.h"

namespace stridewise::python {

// A `Tensor`, a tuple of them, or a bool.
nb::object to_python(Value&& value);

int64_t rank_of(const TensorObject& self);

// Refuses a nested tensor, which has no `property`.
const Tensor& dense(const TensorObject& self, std::string_view property);

// Adds the class, with everything but its ops, indexing and DLPack.
TensorClass add_tensor_class(nb::module_& module);

}  // namespace stridewise::python
