// The nested calls of `Device` as one dense call for each component. They take any strides, so they
// serve where a device has no kernel of its own.
#pragma once

#include "optimized/device.h"

namespace stridewise::optimized {

void pad_by_component(Device& device, const Tensor& to, const Jagged& from, const Element& padding);
void pad_by_component(Device& device, const Tensor& to, const StridedNested& from,
                      const Element& padding);
void unpad_by_component(Device& device, const Jagged& to, const Tensor& from);
void pack_by_component(Device& device, const Jagged& to, const Jagged& from);

}  // namespace stridewise::optimized
