// Which instruction set the kernels use. It is the best one unless STRIDEWISE_SIMD names another.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stridewise::optimized::cpu {

// Those that were built and that this machine can run, best first: avx3 (AVX-512), avx2, sse4,
// neon, and Highway's portable scalar.
std::vector<std::string> simd_targets();

std::string simd_target();

// For the whole process. Throws `std::invalid_argument` unless `name` is one of `simd_targets()`.
void set_simd_target(std::string_view name);

// Applies STRIDEWISE_SIMD, once. Making a device does this.
void read_simd_environment();

}  // namespace stridewise::optimized::cpu
