// Concatenation of dense tensors in one pass, shared among threads however short the parts are.
#pragma once

#include "spec/tensor.h"

namespace stridewise::optimized::cpu {

// See `Device::join`. `to` is not empty.
void join(const Tensor& to, const TensorList& parts, int64_t rows);

}  // namespace stridewise::optimized::cpu
