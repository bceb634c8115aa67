// Elementwise arithmetic.
#pragma once

#include "optimized/device.h"
#include "spec/options.h"

namespace stridewise::optimized {

Tensor neg(Device& device, const Tensor& self, const Tensor* out = nullptr);
Tensor add(Device& device, const Tensor& self, const Tensor& other, const Tensor* out = nullptr);

}  // namespace stridewise::optimized
