// The views of part of a nested tensor. Each function is the op of that name, and checks its
// arguments. Selecting one component, or anything on a regular dimension of a jagged tensor, takes
// a time that does not grow with the batch.
#pragma once

#include "spec/tensor.h"

namespace stridewise::optimized::nested {

// Dense on the batch, and strided on a ragged dimension.
Value select(const StridedNested& self, int64_t dim, int64_t index);
Value select(const Jagged& self, int64_t dim, int64_t index);

TensorList unbind(const StridedNested& self, int64_t dim = 0);
TensorList unbind(const Jagged& self, int64_t dim = 0);

StridedNested narrow(const StridedNested& self, int64_t dim, int64_t start, int64_t length);
Jagged narrow(const Jagged& self, int64_t dim, int64_t start, int64_t length);

StridedNested slice(const StridedNested& self, int64_t dim, std::optional<int64_t> start,
                    std::optional<int64_t> end, int64_t step = 1);
// Jagged, unless it steps along the ragged dimension.
Value slice(const Jagged& self, int64_t dim, std::optional<int64_t> start,
            std::optional<int64_t> end, int64_t step = 1);

}  // namespace stridewise::optimized::nested
