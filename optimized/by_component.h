// The calls of `Device` on many tensors, as one dense call for each. They take any strides, so they
// serve where a device has no kernel of its own.
#pragma once

#include "optimized/device.h"

namespace stridewise::optimized {

void join_by_component(Device& device, const Tensor& to, const TensorList& parts, int64_t rows);
void pad_by_component(Device& device, const Tensor& to, const Jagged& from, const Element& padding);
void pad_by_component(Device& device, const Tensor& to, const StridedNested& from,
                      const Element& padding);
void unpad_by_component(Device& device, const Jagged& to, const Tensor& from);
void pack_by_component(Device& device, const Jagged& to, const Jagged& from);

}  // namespace stridewise::optimized
