// Ops that make a new tensor without reading one.
#pragma once

#include "spec/options.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::reference {

Tensor empty_strided(const Dims& sizes, const Dims& strides, DType dtype = DType::Float32);
Tensor empty_like(const Tensor& self, std::optional<DType> dtype = {},
                  MemoryFormat format = MemoryFormat::Preserve,
                  Preserve edition = Preserve::Permutation);
Tensor zeros_like(const Tensor& self, std::optional<DType> dtype = {},
                  MemoryFormat format = MemoryFormat::Preserve,
                  Preserve edition = Preserve::Permutation);
Tensor ones_like(const Tensor& self, std::optional<DType> dtype = {},
                 MemoryFormat format = MemoryFormat::Preserve,
                 Preserve edition = Preserve::Permutation);
Tensor full_like(const Tensor& self, const Scalar& value, std::optional<DType> dtype = {},
                 MemoryFormat format = MemoryFormat::Preserve,
                 Preserve edition = Preserve::Permutation);
Tensor rand_like(const Tensor& self, int64_t seed = 0, Generator generator = Generator::Philox,
                 std::optional<DType> dtype = {}, MemoryFormat format = MemoryFormat::Preserve,
                 Preserve edition = Preserve::Permutation);
Tensor randn_like(const Tensor& self, int64_t seed = 0, Generator generator = Generator::Philox,
                  std::optional<DType> dtype = {}, MemoryFormat format = MemoryFormat::Preserve,
                  Preserve edition = Preserve::Permutation);
Tensor randint_like(const Tensor& self, int64_t low, int64_t high, int64_t seed = 0,
                    Generator generator = Generator::Philox, std::optional<DType> dtype = {},
                    MemoryFormat format = MemoryFormat::Preserve,
                    Preserve edition = Preserve::Permutation);

}  // namespace stridewise::reference
