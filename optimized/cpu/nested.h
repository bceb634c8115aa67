// Padding and packing in one pass. Each call does nothing and returns false unless every component
// is one contiguous stretch on both sides.
#pragma once

#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::optimized::cpu {

bool try_pad(const Tensor& to, const Jagged& from, const Element& padding);
bool try_pad(const Tensor& to, const StridedNested& from, const Element& padding);
bool try_unpad(const Jagged& to, const Tensor& from);
bool try_pack(const Jagged& to, const Jagged& from);

}  // namespace stridewise::optimized::cpu
