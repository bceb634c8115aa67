// Elementwise arithmetic.
#pragma once

#include "spec/options.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::reference {

Tensor neg(const Tensor& self, const Tensor* out = nullptr);
Tensor add(const Tensor& self, const Tensor& other, const Tensor* out = nullptr);

}  // namespace stridewise::reference
