// Between nested and padded tensors. Each function checks its arguments, takes one pass over the
// batch, and leaves the elements to one call of the device.
#pragma once

#include "optimized/device.h"

namespace stridewise::optimized::nested {

Tensor to_padded_tensor(Device& device, const StridedNested& self, const Scalar& padding,
                        const std::optional<Dims>& output_size = {});
Tensor to_padded_tensor(Device& device, const Jagged& self, const Scalar& padding,
                        const std::optional<Dims>& output_size = {});

Jagged padded_to_jagged(Device& device, const Tensor& self, const Dims& lengths);

}  // namespace stridewise::optimized::nested
