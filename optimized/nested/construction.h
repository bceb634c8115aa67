// The ops that make a nested tensor from dense ones. Each checks its arguments.
#pragma once

#include "optimized/device.h"
#include "spec/op.h"

namespace stridewise::optimized::nested {

// `nested_tensor`, in each layout.
StridedNested strided_tensor(Device& device, const TensorList& tensors);
Jagged jagged_tensor(Device& device, const TensorList& tensors);

Jagged from_jagged(const Tensor& values, Rows rows);

// `nested_narrow`, in each layout.
StridedNested strided_narrow(Device& device, const Tensor& self, int64_t dim,
                             const IntOrInts& start, const IntOrInts& length);
Jagged jagged_narrow(const Tensor& self, int64_t dim, const IntOrInts& start,
                     const IntOrInts& length);

}  // namespace stridewise::optimized::nested
