// Kernels that compute on contiguous runs, as spec/element.h does on single elements.
#pragma once

#include <cstddef>

#include "spec/dtype.h"

namespace stridewise::optimized::cpu {

// Only `add` reads `other`. A source may be the destination.
using RunKernel = void (*)(std::byte* to, const std::byte* from, const std::byte* other,
                           int64_t count);

// Each is for the SIMD target that is in use.
RunKernel conversion_kernel(DType to, DType from);
RunKernel neg_kernel(DType dtype);
RunKernel add_kernel(DType dtype);
RunKernel copy_kernel(DType dtype);

// Plain loops, for what has no vector form.
RunKernel plain_conversion(DType to, DType from);
RunKernel plain_neg(DType dtype);
RunKernel plain_add(DType dtype);

}  // namespace stridewise::optimized::cpu
