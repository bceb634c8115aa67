// Ops that copy elements to a new tensor.
#pragma once

#include "spec/options.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::reference {

Tensor contiguous(const Tensor& self, MemoryFormat format = MemoryFormat::Contiguous);
Tensor clone(const Tensor& self, MemoryFormat format = MemoryFormat::Preserve,
             Preserve edition = Preserve::Permutation);
Tensor to(const Tensor& self, std::optional<DType> dtype,
          MemoryFormat format = MemoryFormat::Preserve, bool copy = false,
          Preserve edition = Preserve::Permutation);
Tensor narrow_copy(const Tensor& self, int64_t dim, int64_t start, int64_t length,
                   const Tensor* out = nullptr);
Tensor flip(const Tensor& self, const Dims& dims);
Tensor cat(const TensorList& tensors, int64_t dim = 0);

}  // namespace stridewise::reference
