// The layouts for which libraries have kernels of their own, at any size.
#pragma once

#include "conformance/rng.h"
#include "spec/enum_names.h"
#include "spec/layout.h"

namespace stridewise::conformance {

enum class KernelLayout : std::uint8_t {
  Packed,      // Row-major.
  Rows,        // Row-major, with a gap after each row.
  Transposed,  // A column-major matrix.
  Batched,     // Several of those, with gaps between them.
  Channels,    // Images of a few channels, planar or interleaved.
  Tall,        // Rows of two, with gaps or transposed.
  Deep,        // Seven to nine dimensions, in any order.
};

// With about that many elements, 128 at least.
Layout kernel_layout(Rng& rng, KernelLayout kind, int64_t elements);

// A row-major layout with `gap` unused elements after each run of the last dimension.
Layout with_pitch(Layout layout, int64_t gap);

}  // namespace stridewise::conformance

template <>
inline constexpr std::array stridewise::kEnumNames<stridewise::conformance::KernelLayout>{
    "packed", "rows", "transposed", "batched", "channels", "tall", "deep"};
