// Results of two devices, side by side.
#pragma once

#include "spec/tensor.h"

namespace stridewise::cuda {

// True if the whole storages have the same bytes. With `normal`, elements may differ as much as
// two draws of one normal number may.
bool same_storage(const Tensor& left, const Tensor& right, bool normal = false);

}  // namespace stridewise::cuda
