// Elementwise arithmetic.
#pragma once

#include "optimized/device.h"
#include "spec/options.h"

namespace stridewise::optimized {

Tensor neg(Device& device, const Tensor& self, const std::optional<Tensor>& out = {});
Tensor add(Device& device, const Tensor& self, const Tensor& other,
           const std::optional<Tensor>& out = {});

}  // namespace stridewise::optimized
