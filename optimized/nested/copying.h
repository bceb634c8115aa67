// The ops that ask about the layout of a nested tensor, copy it or write to it. Each checks its
// arguments.
#pragma once

#include <functional>

#include "optimized/device.h"
#include "spec/options.h"

namespace stridewise::optimized::nested {

bool is_contiguous(const StridedNested& self, MemoryFormat format = MemoryFormat::Contiguous);
bool is_contiguous(const Jagged& self, MemoryFormat format = MemoryFormat::Contiguous);

StridedNested clone(Device& device, const StridedNested& self,
                    MemoryFormat format = MemoryFormat::Preserve,
                    Preserve edition = Preserve::Permutation);
Jagged clone(Device& device, const Jagged& self, MemoryFormat format = MemoryFormat::Preserve,
             Preserve edition = Preserve::Permutation);

StridedNested contiguous(Device& device, const StridedNested& self,
                         MemoryFormat format = MemoryFormat::Contiguous);
Jagged contiguous(Device& device, const Jagged& self,
                  MemoryFormat format = MemoryFormat::Contiguous);

StridedNested to(Device& device, const StridedNested& self, std::optional<DType> dtype,
                 MemoryFormat format = MemoryFormat::Preserve, bool copy = false,
                 Preserve edition = Preserve::Permutation);
Jagged to(Device& device, const Jagged& self, std::optional<DType> dtype,
          MemoryFormat format = MemoryFormat::Preserve, bool copy = false,
          Preserve edition = Preserve::Permutation);

// A dense `*_like` op, with all its arguments but the tensor and the memory format.
using DenseLike = std::function<Tensor(const Tensor&, MemoryFormat)>;
// That op on a nested tensor.
StridedNested like(const StridedNested& self, MemoryFormat format, const DenseLike& dense);
Jagged like(const Jagged& self, MemoryFormat format, const DenseLike& dense);

StridedNested fill_(Device& device, const StridedNested& self, const Scalar& value);
Jagged fill_(Device& device, const Jagged& self, const Scalar& value);

}  // namespace stridewise::optimized::nested
