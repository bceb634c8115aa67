// Memory shared with other libraries, in both directions.
#pragma once

#include "python/binding/tensor_object.h"

namespace stridewise::python {

bool has_dlpack(nb::handle object);

// The memory of an array or a capsule, without a copy. Its strides may be negative, which only
// `Device::copy` can read.
Tensor borrow_array(nb::handle source);

// The same, as a tensor fit for any op.
Tensor from_dlpack(nb::handle source);

// Whether the storage was borrowed from an array that must not be written.
bool is_read_only(const Value& value);

void add_dlpack(nb::module_& module, TensorClass& type);

}  // namespace stridewise::python
