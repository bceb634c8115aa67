// The kernels as nvcc compiled them.
#pragma once

#include <cstddef>

namespace stridewise::cuda {

// What `cudaLaunchKernel` takes for the kernel at this place in `Kernels`.
const void* entry_of(std::size_t kernel);

}  // namespace stridewise::cuda
