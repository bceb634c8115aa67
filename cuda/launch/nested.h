// Launch code for the nested calls of `optimized::Device`. Every size comes from the host's copy of
// the offsets, so nothing waits on the device.
#pragma once

#include "cuda/launch/spans.h"

namespace stridewise::cuda {

void pad(const Launcher& launcher, SpanCache& cache, const Tensor& to, const Jagged& from,
         const Element& padding);
void pad(const Launcher& launcher, SpanCache& cache, const Tensor& to, const StridedNested& from,
         const Element& padding);
void unpad(const Launcher& launcher, SpanCache& cache, const Jagged& to, const Tensor& from);
void pack(const Launcher& launcher, const Jagged& to, const Jagged& from);

}  // namespace stridewise::cuda
