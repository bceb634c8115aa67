// Kernels for many short rows of varying length. A branch on each length would be mispredicted, so
// they move whole vectors past the end of a row, but never past either buffer.
#pragma once

#include "optimized/cpu/kernels/moves.h"

namespace stridewise::optimized::cpu {

inline constexpr int64_t kWidestNarrowRow = 512;

// Stretches of `data`, which has `size` bytes. `starts` and `lengths` count `unit` bytes.
struct Segments {
  const std::byte* data = nullptr;
  int64_t size = 0;
  int64_t unit = 0;
  const int64_t* starts = nullptr;   // If null, they start `pitch` bytes apart.
  const int64_t* lengths = nullptr;  // If null, each reaches the next.
  int64_t pitch = 0;

  int64_t start(int64_t index) const { return starts ? starts[index] * unit : index * pitch; }
  int64_t bytes(int64_t index) const {
    return (lengths ? lengths[index] : starts[index + 1] - starts[index]) * unit;
  }
};

struct PaddedRows {
  std::byte* data;
  int64_t count;
  int64_t row_bytes;  // At most `kWidestNarrowRow`.
  const std::byte* padding;
  int64_t item;
};

// Fills the rows from segment `first` on, cutting longer segments short.
void pad_narrow(const PaddedRows& to, const Segments& from, int64_t first);

// Copies segments from `first` on to `to`, side by side, with the lengths that `offsets` gives. It
// stops at `last`, or where `room` bytes or the source leave too little to spare, and returns
// where.
int64_t pack_narrow(std::byte* to, int64_t room, const int64_t* offsets, const Segments& from,
                    int64_t first, int64_t last);

}  // namespace stridewise::optimized::cpu
