// Ops that change `self`. Each returns it as it is afterwards.
#pragma once

#include "spec/options.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::reference {

Tensor copy_(const Tensor& self, const Tensor& src);
Tensor fill_(const Tensor& self, const Scalar& value);
Tensor resize_(const Tensor& self, const Dims& sizes, std::optional<MemoryFormat> format = {});
Tensor resize_as_(const Tensor& self, const Tensor& the_template,
                  std::optional<MemoryFormat> format = {});

}  // namespace stridewise::reference
