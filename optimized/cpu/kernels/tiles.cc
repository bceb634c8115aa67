#include "optimized/cpu/kernels/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "optimized/cpu/kernels/tiles.cc"
#include <hwy/foreach_target.h>

#include "optimized/cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::optimized::cpu::HWY_NAMESPACE {
namespace {

#if STRIDEWISE_HAS_VECTORS

// Block b of the result is 16 bytes of row `b * kSide`. Loads do the shuffles across blocks.
template <int64_t kSide, class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const std::byte* from, const int64_t* rows) {
  constexpr int64_t kCount = kLanes<D> * sizeof(hn::TFromD<D>) / kTileSide;
  if constexpr (kCount == 1) {
    return load(d, from + rows[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks<kSide>(half, from, rows + kSide * kCount / 2),
                       load_blocks<kSide>(half, from, rows));
  }
}

// Transposes within each 16-byte block of the vectors `fetch(row)`, and calls `emit(row, vector)`
// with the results. The even and the odd rows go first, one after the other, which spares
// registers.
template <int64_t kItem, int64_t kStep = 1, int64_t kFirst = 0, class D, class Fetch, class Emit>
HWY_INLINE void transpose_registers(D d, const Fetch& fetch, const Emit& emit) {
  constexpr int64_t kSide = kTileSide / kItem;
  if constexpr (kStep == kSide) {
    emit(0, fetch(kFirst));
  } else {
    constexpr int64_t kHalf = kSide / kStep / 2;
    hn::Vec<D> even[kHalf];
    transpose_registers<kItem, 2 * kStep, kFirst>(
        d, fetch, [&](int64_t row, hn::Vec<D> vector) STRIDEWISE_INLINE { even[row] = vector; });
    transpose_registers<kItem, 2 * kStep, kFirst + kStep>(
        d, fetch, [&](int64_t row, hn::Vec<D> odd) STRIDEWISE_INLINE {
          emit(2 * row, hn::InterleaveLower(d, even[row], odd));
          emit(2 * row + 1, hn::InterleaveUpper(d, even[row], odd));
        });
  }
}

// Reads 16 bytes of each source row, and calls `emit(row, vector)` for each destination row.
template <int64_t kItem, class D, class Emit>
HWY_INLINE void transpose_strip(D d, const std::byte* from, const int64_t* from_rows,
                                const Emit& emit) {
  const auto fetch = [&](int64_t row) STRIDEWISE_INLINE {
    return load_blocks<kTileSide / kItem>(d, from, from_rows + row);
  };
  transpose_registers<kItem>(d, fetch, emit);
}

template <int64_t kItem, int64_t kBytes = kVector>
HWY_NOINLINE void transpose_strips(const Tile tile) {
  if constexpr (kBytes > kTileSide) {
    if (tile.along * kItem < kBytes) return transpose_strips<kItem, kBytes / 2>(tile);
  }
  const hn::CappedTag<Lane<kItem>, kBytes / sizeof(Lane<kItem>)> d;
  constexpr int64_t kGroup = kBytes / kItem;
  cover(tile.along, kGroup, [&](int64_t column) STRIDEWISE_INLINE {
    std::byte* to = tile.to + column * kItem;
    // A copy that the stores cannot alias stays in registers, if it is short enough.
    std::array<int64_t, kGroup> held;
    const int64_t* from_rows = tile.from_rows + column;
    if constexpr (kGroup <= 8) {
      STRIDEWISE_UNROLL
      for (int64_t row = 0; row < kGroup; ++row) held[row] = from_rows[row];
      from_rows = held.data();
    }
    cover(tile.across, kTileSide / kItem, [&](int64_t first) STRIDEWISE_INLINE {
      const int64_t* to_rows = tile.to_rows + first;
      transpose_strip<kItem>(d, tile.from + first * kItem, from_rows,
                             [&](int64_t row, hn::Vec<decltype(d)> vector)
                                 STRIDEWISE_INLINE { store(vector, d, to + to_rows[row]); });
    });
  });
}

constexpr int64_t kBlocks = kVector / kTileSide;
constexpr int64_t kParts = kLine / kVector;

// Block j of vector i becomes block i of vector j.
template <class D>
HWY_INLINE void transpose_blocks(D d, hn::Vec<D> (&vectors)[kBlocks]) {
  STRIDEWISE_UNROLL
  for (int64_t index = 0; index < kBlocks / 2; ++index) {
    const hn::Vec<D> low = vectors[index];
    const hn::Vec<D> high = vectors[index + kBlocks / 2];
    vectors[index] = hn::ConcatLowerLower(d, high, low);
    vectors[index + kBlocks / 2] = hn::ConcatUpperUpper(d, high, low);
  }
  if constexpr (kBlocks == 4) {
    STRIDEWISE_UNROLL
    for (int64_t index = 0; index < kBlocks; index += 2) {
      const hn::Vec<D> even = vectors[index];
      const hn::Vec<D> odd = vectors[index + 1];
      vectors[index] = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(odd), even);
      vectors[index + 1] = hn::OddEvenBlocks(odd, hn::SwapAdjacentBlocks(even));
    }
  }
}

// Transposes the square at `column` and `first`, whose side is a line. Each line is read or written
// at one go, so it need not stay in a cache set that the other rows compete for.
template <int64_t kItem>
HWY_INLINE void transpose_square(const Tile& tile, int64_t column, int64_t first) {
  const hn::ScalableTag<Lane<kItem>> d;
  using Vector = hn::Vec<decltype(d)>;
  constexpr int64_t kSide = kTileSide / kItem;
  const std::byte* from = tile.from + first * kItem;
  Vector strips[kLine / kTileSide][kParts * kSide];
#pragma GCC unroll 4
  for (int64_t place = 0; place < kParts * kSide; ++place) {
    const int64_t* rows = tile.from_rows + column + place / kSide * kSide * kBlocks + place % kSide;
    STRIDEWISE_UNROLL
    for (int64_t part = 0; part < kParts; ++part) {
      Vector vectors[kBlocks];
      STRIDEWISE_UNROLL
      for (int64_t block = 0; block < kBlocks; ++block) {
        vectors[block] = load(d, from + rows[block * kSide] + part * kVector);
      }
      transpose_blocks(d, vectors);
      STRIDEWISE_UNROLL
      for (int64_t block = 0; block < kBlocks; ++block) {
        strips[part * kBlocks + block][place] = vectors[block];
      }
    }
  }

  std::byte* to = tile.to + column * kItem;
  STRIDEWISE_UNROLL
  for (int64_t strip = 0; strip < kLine / kTileSide; ++strip) {
    Vector lines[kSide * kParts];
    STRIDEWISE_UNROLL
    for (int64_t part = 0; part < kParts; ++part) {
      transpose_registers<kItem>(
          d, [&](int64_t row) STRIDEWISE_INLINE { return strips[strip][part * kSide + row]; },
          [&](int64_t row, Vector vector)
              STRIDEWISE_INLINE { lines[row * kParts + part] = vector; });
    }
    const auto write = [&](const auto& put) STRIDEWISE_INLINE {
      STRIDEWISE_UNROLL
      for (int64_t row = 0; row < kSide; ++row) {
        auto* line = reinterpret_cast<Lane<kItem>*>(to + tile.to_rows[first + strip * kSide + row]);
        STRIDEWISE_UNROLL
        for (int64_t part = 0; part < kParts; ++part) {
          put(lines[row * kParts + part], line + part * kLanes<decltype(d)>);
        }
      }
    };
    if (tile.stores == Stores::Streamed) {
      write([&](Vector vector, Lane<kItem>* lanes)
                STRIDEWISE_INLINE { hn::Stream(vector, d, lanes); });
    } else {
      write([&](Vector vector, Lane<kItem>* lanes)
                STRIDEWISE_INLINE { hn::StoreU(vector, d, lanes); });
    }
  }
}

// Asks for the square below the one at `column` and `first`, or for the top of the next tile.
template <int64_t kItem>
HWY_INLINE void prefetch_square(const Tile& tile, int64_t column, int64_t first) {
  constexpr int64_t kSide = kLine / kItem;
  const bool last = column + kSide == tile.along;
  const std::byte* from = tile.from + (first + (last ? tile.across : 0)) * kItem + kLine - 1;
  const int64_t* rows = tile.from_rows + (last ? 0 : std::min(column + kSide, tile.along - kSide));
  STRIDEWISE_UNROLL
  for (int64_t row = 0; row < kSide; ++row) __builtin_prefetch(from + rows[row], 0, 2);
}

// The last square on each side overlaps the one before.
template <int64_t kItem>
HWY_NOINLINE void transpose_squares(const Tile tile) {
  constexpr int64_t kSide = kLine / kItem;
  const int64_t down = (tile.along + kSide - 1) / kSide;
  const int64_t over = (tile.across + kSide - 1) / kSide;
  for (int64_t outer = 0; outer < (tile.diagonally ? over : down); ++outer) {
    int64_t right = tile.diagonally ? outer : 0;
    for (int64_t inner = 0; inner < (tile.diagonally ? down : over); ++inner) {
      const int64_t column =
          std::min((tile.diagonally ? inner : outer) * kSide, tile.along - kSide);
      const int64_t first = std::min(right * kSide, tile.across - kSide);
      if (tile.prefetch) prefetch_square<kItem>(tile, column, first);
      transpose_square<kItem>(tile, column, first);
      right = right + 1 == over ? 0 : right + 1;
    }
  }
}

// For pixels shorter than a tile's side. Each is stored as 16 bytes, and the next overwrites the
// excess. Returns how many it did, since the last few have no room for that.
template <int64_t kItem>
int64_t interleave_padded(std::byte* to, const std::byte* planes, int64_t pitch,
                          const Pixels pixels) {
  constexpr int64_t kSide = kTileSide / kItem;
  const hn::CappedTag<Lane<kItem>, kSide> d;
  const int64_t pixel = pixels.channels * kItem;
  std::array<int64_t, kSide> rows;
  for (int64_t row = 0; row < kSide; ++row) rows[row] = row % pixels.channels * pitch;
  const int64_t count = pixels.count - kTileSide / pixel;
  if (count < kSide) return 0;
  cover(count, kSide, [&](int64_t first) HWY_ATTR {
    transpose_strip<kItem>(d, planes + first * kItem, rows.data(),
                           [&](int64_t row, hn::Vec<decltype(d)> vector)
                               STRIDEWISE_INLINE { store(vector, d, to + (first + row) * pixel); });
  });
  return count;
}

// The inverse: each pixel is loaded as 16 bytes, and the excess planes are dropped.
template <int64_t kItem>
int64_t deinterleave_padded(std::byte* const* planes, const std::byte* from, const Pixels pixels) {
  const hn::ScalableTag<Lane<kItem>> d;
  constexpr int64_t kGroup = kVector / kItem;
  const int64_t pixel = pixels.channels * kItem;
  std::array<int64_t, kGroup> rows;
  for (int64_t row = 0; row < kGroup; ++row) rows[row] = row * pixel;
  const int64_t count = pixels.count - kTileSide / pixel;
  if (count < kGroup) return 0;
  cover(count, kGroup, [&](int64_t first) HWY_ATTR {
    transpose_strip<kItem>(d, from + first * pixel, rows.data(),
                           [&](int64_t row, hn::Vec<decltype(d)> vector) STRIDEWISE_INLINE {
                             if (row < pixels.channels)
                               store(vector, d, planes[row] + first * kItem);
                           });
  });
  return count;
}

template <int64_t kItem, int64_t kChannels>
void interleave_vectors(std::byte* to, const std::byte* planes, int64_t pitch, int64_t count) {
  const hn::ScalableTag<Lane<kItem>> d;
  cover(count * kItem, kVector, [&](int64_t first) HWY_ATTR {
    const auto plane = [&](int64_t index)
                           HWY_ATTR { return load(d, planes + index * pitch + first); };
    auto* lanes = reinterpret_cast<Lane<kItem>*>(to + first * kChannels);
    if constexpr (kChannels == 2) {
      hn::StoreInterleaved2(plane(0), plane(1), d, lanes);
    } else if constexpr (kChannels == 3) {
      hn::StoreInterleaved3(plane(0), plane(1), plane(2), d, lanes);
    } else {
      hn::StoreInterleaved4(plane(0), plane(1), plane(2), plane(3), d, lanes);
    }
  });
}

template <int64_t kItem, int64_t kChannels>
void deinterleave_vectors(std::byte* const* planes, const std::byte* from, int64_t count) {
  const hn::ScalableTag<Lane<kItem>> d;
  std::array<std::byte*, kChannels> to;
  std::copy_n(planes, kChannels, to.begin());
  cover(count * kItem, kVector, [&](int64_t first) HWY_ATTR {
    hn::Vec<decltype(d)> channels[kChannels];
    load_interleaved<kChannels>(d, from + first * kChannels, channels);
    STRIDEWISE_UNROLL
    for (int64_t plane = 0; plane < kChannels; ++plane)
      store(channels[plane], d, to[plane] + first);
  });
}

// Calls `visit(item, channels)` with compile-time constants, if the planes fill a vector.
template <class Visit>
HWY_INLINE bool try_vectors(const Pixels& pixels, const Visit& visit) {
  if (pixels.channels > 4 || pixels.count * pixels.item < kVector) return false;
  visit_item(pixels.item, [&](auto item) HWY_ATTR {
    if constexpr (item < kTileSide) {
      if (pixels.channels == 2) visit(item, std::integral_constant<int64_t, 2>());
      if (pixels.channels == 3) visit(item, std::integral_constant<int64_t, 3>());
      if (pixels.channels == 4) visit(item, std::integral_constant<int64_t, 4>());
    }
  });
  return true;
}

#endif

template <int64_t kItem>
HWY_NOINLINE void transpose_singly(const Tile tile) {
  const auto move_one = [&](int64_t row, int64_t column, int64_t to_row,
                            int64_t from_row) HWY_ATTR {
    move<kItem>(tile.to + to_row + column * kItem, tile.from + from_row + row * kItem);
  };
  // The longer side is the inner loop.
  if (tile.along >= tile.across) {
    for (int64_t row = 0; row < tile.across; ++row) {
      const int64_t to_row = tile.to_rows[row];
#pragma GCC unroll 4
      for (int64_t column = 0; column < tile.along; ++column) {
        move_one(row, column, to_row, tile.from_rows[column]);
      }
    }
    return;
  }
  for (int64_t column = 0; column < tile.along; ++column) {
    const int64_t from_row = tile.from_rows[column];
#pragma GCC unroll 4
    for (int64_t row = 0; row < tile.across; ++row)
      move_one(row, column, tile.to_rows[row], from_row);
  }
}

}  // namespace

void transpose_kernel(const Tile& tile) {
  visit_item(tile.item, [&](auto item) HWY_ATTR {
#if STRIDEWISE_HAS_VECTORS
    const int64_t shorter = std::min(tile.along, tile.across) * item;
    // Shorter vectors hold a square on the stack, which pays only when lines are dear.
    const bool pays =
        kVector == kLine || tile.diagonally || tile.prefetch || tile.stores == Stores::Streamed;
    if (shorter >= kLine && pays) return transpose_squares<item>(tile);
    if (shorter >= kTileSide) return transpose_strips<item>(tile);
#endif
    transpose_singly<item>(tile);
  });
}

void interleave_kernel(std::byte* to, const std::byte* planes, int64_t pitch,
                       const Pixels& pixels) {
  int64_t done = 0;
#if STRIDEWISE_HAS_VECTORS
  const auto vectors = [&](auto item, auto channels) HWY_ATTR {
    interleave_vectors<item, channels>(to, planes, pitch, pixels.count);
  };
  if (try_vectors(pixels, vectors)) return;
  if (pixels.item == 1) done = interleave_padded<1>(to, planes, pitch, pixels);
  if (pixels.item == 2) done = interleave_padded<2>(to, planes, pitch, pixels);
#endif
  const int64_t pixel = pixels.channels * pixels.item;
  copy_panel({to + done * pixel,
              planes + done * pixels.item,
              pixels.item,
              {pixels.channels, pixels.item, pitch},
              {pixels.count - done, pixel, pixels.item}});
}

void deinterleave_kernel(std::byte* const* planes, const std::byte* from, const Pixels& pixels) {
  int64_t done = 0;
#if STRIDEWISE_HAS_VECTORS
  const auto vectors = [&](auto item, auto channels) HWY_ATTR {
    deinterleave_vectors<item, channels>(planes, from, pixels.count);
  };
  if (try_vectors(pixels, vectors)) return;
  if (pixels.item == 1) done = deinterleave_padded<1>(planes, from, pixels);
  if (pixels.item == 2) done = deinterleave_padded<2>(planes, from, pixels);
#endif
  const int64_t pixel = pixels.channels * pixels.item;
  for (int64_t plane = 0; plane < pixels.channels; ++plane) {
    copy_panel({planes[plane] + done * pixels.item,
                from + done * pixel + plane * pixels.item,
                pixels.item,
                {pixels.count - done, pixels.item, pixel}});
  }
}

}  // namespace stridewise::optimized::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise::optimized::cpu {

HWY_EXPORT(transpose_kernel);
HWY_EXPORT(interleave_kernel);
HWY_EXPORT(deinterleave_kernel);

void transpose_tile(const Tile& tile) { HWY_DYNAMIC_DISPATCH(transpose_kernel)(tile); }

void interleave(std::byte* to, const std::byte* planes, int64_t pitch, const Pixels& pixels) {
  HWY_DYNAMIC_DISPATCH(interleave_kernel)(to, planes, pitch, pixels);
}

void deinterleave(std::byte* const* planes, const std::byte* from, const Pixels& pixels) {
  HWY_DYNAMIC_DISPATCH(deinterleave_kernel)(planes, from, pixels);
}

}  // namespace stridewise::optimized::cpu
#endif
