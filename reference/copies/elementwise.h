// Elementwise arithmetic.
#pragma once

#include "spec/options.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::reference {

Tensor neg(const Tensor& self, const std::optional<Tensor>& out = {});
Tensor add(const Tensor& self, const Tensor& other, const std::optional<Tensor>& out = {});

}  // namespace stridewise::reference
