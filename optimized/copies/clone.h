// Ops that copy elements to a new tensor.
#pragma once

#include "optimized/device.h"
#include "spec/options.h"

namespace stridewise::optimized {

Tensor contiguous(Device& device, const Tensor& self,
                  MemoryFormat format = MemoryFormat::Contiguous);
Tensor clone(Device& device, const Tensor& self, MemoryFormat format = MemoryFormat::Preserve,
             Preserve edition = Preserve::Permutation);
Tensor to(Device& device, const Tensor& self, std::optional<DType> dtype,
          MemoryFormat format = MemoryFormat::Preserve, bool copy = false,
          Preserve edition = Preserve::Permutation);
Tensor narrow_copy(Device& device, const Tensor& self, int64_t dim, int64_t start, int64_t length,
                   const Tensor* out = nullptr);
Tensor flip(Device& device, const Tensor& self, const Dims& dims);

// Whether `Device::join` takes them.
bool can_join(const TensorList& parts, DType dtype, MemoryFormat format);
Tensor cat(Device& device, const TensorList& tensors, int64_t dim = 0);

}  // namespace stridewise::optimized
