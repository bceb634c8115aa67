#include "optimized/cpu/kernels/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "optimized/cpu/kernels/tiles.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "optimized/cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::optimized::cpu::HWY_NAMESPACE {
namespace {

#if STRIDEWISE_HAS_VECTORS

// Block b of the result is 16 bytes of row `b * kSide`. Loads do the shuffles across blocks.
template <int64_t kSide, class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const std::byte* from, const int64_t* rows) {
  constexpr int64_t kBlocks = kLanes<D> * sizeof(hn::TFromD<D>) / kTileSide;
  if constexpr (kBlocks == 1) {
    return load(d, from + rows[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks<kSide>(half, from, rows + kSide * kBlocks / 2),
                       load_blocks<kSide>(half, from, rows));
  }
}

// Reads 16 bytes of each source row, and calls `emit(row, vector)` for each destination row. The
// even and the odd source rows are transposed first, one after the other, which spares registers.
template <int64_t kItem, int64_t kStep = 1, class D, class Emit>
HWY_INLINE void transpose_registers(D d, const std::byte* from, const int64_t* from_rows,
                                    const Emit& emit) {
  constexpr int64_t kSide = kTileSide / kItem;
  if constexpr (kStep == kSide) {
    emit(0, load_blocks<kSide>(d, from, from_rows));
  } else {
    constexpr int64_t kHalf = kSide / kStep / 2;
    hn::Vec<D> even[kHalf];
    transpose_registers<kItem, 2 * kStep>(d, from, from_rows,
                                          [&](int64_t row, hn::Vec<D> vector)
                                              STRIDEWISE_INLINE { even[row] = vector; });
    transpose_registers<kItem, 2 * kStep>(
        d, from, from_rows + kStep, [&](int64_t row, hn::Vec<D> odd) STRIDEWISE_INLINE {
          emit(2 * row, hn::InterleaveLower(d, even[row], odd));
          emit(2 * row + 1, hn::InterleaveUpper(d, even[row], odd));
        });
  }
}

// Asks for the `kGroup` source rows that come a little after row `first`.
template <int64_t kGroup>
HWY_INLINE void prefetch_rows(const Tile& tile, int64_t first) {
  const int64_t bytes = tile.across * tile.item;
  int64_t ahead = first + std::max<int64_t>(kGroup, 16);
  const std::byte* from = tile.from + kLine - 1;
  if (ahead >= tile.along) {
    ahead = (ahead - tile.along) & -kGroup;
    from += bytes;
  }
  const int64_t* rows = tile.from_rows + std::min(ahead, tile.along - kGroup);
  for (int64_t line = 0; line < bytes; line += kLine) {
    STRIDEWISE_UNROLL
    for (int64_t row = 0; row < kGroup; ++row) hwy::Prefetch(from + line + rows[row]);
  }
}

template <int64_t kItem, int64_t kBytes = kVector>
HWY_NOINLINE void transpose_items(const Tile tile) {
  if constexpr (kBytes > kTileSide) {
    if (tile.along * kItem < kBytes) return transpose_items<kItem, kBytes / 2>(tile);
  }
  const hn::CappedTag<Lane<kItem>, kBytes / sizeof(Lane<kItem>)> d;
  constexpr int64_t kGroup = kBytes / kItem;
  cover(tile.along, kGroup, [&](int64_t column) STRIDEWISE_INLINE {
    if (tile.prefetch) prefetch_rows<kGroup>(tile, column);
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
      transpose_registers<kItem>(d, tile.from + first * kItem, from_rows,
                                 [&](int64_t row, hn::Vec<decltype(d)> vector)
                                     STRIDEWISE_INLINE { store(vector, d, to + to_rows[row]); });
    });
  });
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
    transpose_registers<kItem>(d, planes + first * kItem, rows.data(),
                               [&](int64_t row, hn::Vec<decltype(d)> vector) STRIDEWISE_INLINE {
                                 store(vector, d, to + (first + row) * pixel);
                               });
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
    transpose_registers<kItem>(d, from + first * pixel, rows.data(),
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
    if (std::min(tile.along, tile.across) * item >= kTileSide) return transpose_items<item>(tile);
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
