// The ops that reorder or regroup the dimensions of a nested tensor. Each checks its arguments.
#pragma once

#include "optimized/device.h"

namespace stridewise::optimized::nested {

StridedNested transpose(const StridedNested& self, int64_t dim0, int64_t dim1);
Jagged transpose(const Jagged& self, int64_t dim0, int64_t dim1);

StridedNested unsqueeze(const StridedNested& self, int64_t dim);
Jagged unsqueeze(const Jagged& self, int64_t dim);

StridedNested view(const StridedNested& self, const Dims& size);
Jagged view(const Jagged& self, const Dims& size);

StridedNested reshape(Device& device, const StridedNested& self, const Dims& shape);
Jagged reshape(Device& device, const Jagged& self, const Dims& shape);

}  // namespace stridewise::optimized::nested
