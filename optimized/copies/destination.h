// The tensor that an op writes to: making it, resizing it, and what it overlaps.
#pragma once

#include "optimized/device.h"
#include "spec/rules/copies/writes.h"

namespace stridewise::optimized {

// `tensor` in a layout with no gaps, with its storage grown if that is too short.
Tensor relaid(const Tensor& tensor, Layout layout);

// `tensor`, repeated to `sizes` by strides of 0.
Tensor broadcast(const Tensor& tensor, const Dims& sizes);

// Refuses the overlaps that must raise.
void check_overlap(const Tensor& destination, std::initializer_list<const Tensor*> sources);

// Where an op that takes `out` writes its result. `layout()` gives that of a new one.
template <class MakeLayout>
Tensor output(Device& device, const Tensor* out, DType dtype, const Dims& sizes,
              MakeLayout layout) {
  if (out == nullptr) return allocate(device, dtype, layout());
  if (out->sizes() == sizes) return *out;
  Layout resized = spec::check_resize(*out, sizes);
  resized.strides = layout().strides;
  return relaid(*out, std::move(resized));
}

}  // namespace stridewise::optimized
