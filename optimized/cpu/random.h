// Random fills.
#pragma once

#include "spec/random.h"
#include "spec/tensor.h"

namespace stridewise::optimized::cpu {

// `to` is non-empty, non-overlapping and dense.
void fill_random(const Tensor& to, const RandomFill& fill);

}  // namespace stridewise::optimized::cpu
