// The two generators, one number at a time.
#pragma once

#include "spec/random.h"
#include "spec/tensor.h"

namespace stridewise::reference {

// `tensor` is non-overlapping and dense. `fill` comes from a check of spec/rules/copies/random.h.
void fill_random(const Tensor& tensor, const RandomFill& fill);

}  // namespace stridewise::reference
