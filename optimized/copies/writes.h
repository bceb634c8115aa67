// Ops that change `self`. Each returns it as it is afterwards.
#pragma once

#include "optimized/device.h"
#include "spec/options.h"

namespace stridewise::optimized {

Tensor copy_(Device& device, const Tensor& self, const Tensor& src);
Tensor fill_(Device& device, const Tensor& self, const Scalar& value);
Tensor resize_(const Tensor& self, const Dims& sizes, std::optional<MemoryFormat> format = {});
Tensor resize_as_(const Tensor& self, const Tensor& the_template,
                  std::optional<MemoryFormat> format = {});

}  // namespace stridewise::optimized
