// Kernels that transpose in registers. They depend only on the size of an element.
#pragma once

#include "optimized/cpu/kernels/moves.h"

namespace stridewise::optimized::cpu {

// Vectors move a tile if both its sides have at least this many bytes.
inline constexpr int64_t kTileSide = 16;

// Element j of source row i becomes element i of destination row j. Rows are contiguous, and start
// at the byte offsets in their tables.
struct Tile {
  int64_t item;
  int64_t along;   // The source rows.
  int64_t across;  // The destination rows.
  std::byte* to;
  const int64_t* to_rows;
  const std::byte* from;
  const int64_t* from_rows;
  bool prefetch = false;  // The source, on the guess that the next tile continues its rows.
  // Neighbouring squares then share no cache set, even if the rows are a power of two apart.
  bool diagonally = false;
  // To be streamed, the destination rows must be whole lines. It is only a hint.
  Stores stores = Stores::Cached;
};

void transpose_tile(const Tile& tile);

// From 2 to 4 channels, or as many as fit in `kTileSide` bytes.
struct Pixels {
  int64_t item;  // At most 8.
  int64_t channels;
  int64_t count;
};

// The planes start `pitch` bytes apart.
void interleave(std::byte* to, const std::byte* planes, int64_t pitch, const Pixels& pixels);
void deinterleave(std::byte* const* planes, const std::byte* from, const Pixels& pixels);

}  // namespace stridewise::optimized::cpu
