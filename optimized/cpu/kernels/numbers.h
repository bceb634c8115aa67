// Kernels that turn random words into numbers. Each writes exactly `count` of them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stridewise::optimized::cpu {

using std::int64_t;

// Philox makes a number from the high bits of its words, and PyTorch's mt19937 from the low ones.
enum class Bits : std::uint8_t { High, Low };

struct Fractions {
  Bits bits;
  int digits;       // At most 24.
  float limit = 1;  // With low bits, a fraction that reaches this becomes 0.
};

// One word for each float32.
void fractions32(std::byte* to, const std::uint32_t* words, int64_t count, const Fractions& how);
// Two words for each float64.
void fractions64(std::byte* to, const std::uint32_t* words, int64_t count, Bits bits);

struct Integers {
  Bits bits;  // High bits are scaled to the range; low ones are a remainder.
  std::int32_t low;
  std::uint32_t range;
};

// One word for each int32.
void integers32(std::byte* to, const std::uint32_t* words, int64_t count, const Integers& how);

// Which two fractions make a pair of normal numbers, which then take their places.
enum class Pairing : std::uint8_t {
  RadiusFirst,  // Neighbours.
  AngleFirst,   // Neighbours.
  Sixteens,     // Eight radii, then eight angles.
};

struct Normals {
  Pairing pairing;
  bool doubles;
  double scale = 1;
};

// Box-Muller. `count` takes in whole pairs, and `to` may be `fractions`.
void normals(std::byte* to, const std::byte* fractions, int64_t count, const Normals& how);

}  // namespace stridewise::optimized::cpu
