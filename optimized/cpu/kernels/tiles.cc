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
  constexpr int64_t kBlocks = kLanes<D> * sizeof(hn::TFromD<D>) / kTileSide;
  if constexpr (kBlocks == 1) {
    return load(d, from + rows[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks<kSide>(half, from, rows + kSide * kBlocks / 2),
                       load_blocks<kSide>(half, from, rows));
  }
}

// Reads 16 bytes of each source row, and writes one vector to each destination row.
template <int64_t kItem, class D>
HWY_INLINE void transpose_registers(D d, std::byte* to, const int64_t* to_rows,
                                    const std::byte* from, const int64_t* from_rows) {
  constexpr int64_t kSide = kTileSide / kItem;
  hn::Vec<D> rows[kSide];
  STRIDEWISE_UNROLL
  for (int64_t row = 0; row < kSide; ++row)
    rows[row] = load_blocks<kSide>(d, from, from_rows + row);
  // Each perfect shuffle moves one bit of the row's index into the column's.
  STRIDEWISE_UNROLL
  for (int64_t width = 1; width < kSide; width *= 2) {
    hn::Vec<D> shuffled[kSide];
    STRIDEWISE_UNROLL
    for (int64_t row = 0; row < kSide / 2; ++row) {
      shuffled[2 * row] = hn::InterleaveLower(d, rows[row], rows[row + kSide / 2]);
      shuffled[2 * row + 1] = hn::InterleaveUpper(d, rows[row], rows[row + kSide / 2]);
    }
    STRIDEWISE_UNROLL
    for (int64_t row = 0; row < kSide; ++row) rows[row] = shuffled[row];
  }
  STRIDEWISE_UNROLL
  for (int64_t row = 0; row < kSide; ++row) store(rows[row], d, to + to_rows[row]);
}

template <int64_t kItem, int64_t kBytes = kVector>
void transpose_items(const Tile tile) {
  if constexpr (kBytes > kTileSide) {
    if (tile.along * kItem < kBytes) return transpose_items<kItem, kBytes / 2>(tile);
  }
  const hn::CappedTag<Lane<kItem>, kBytes / sizeof(Lane<kItem>)> d;
  constexpr int64_t kSide = kTileSide / kItem;
  // A strip uses up the source lines that it touches.
  for (int64_t strip = 0; strip < tile.across; strip += kLine / kItem) {
    const int64_t strip_end = std::min(strip + kLine / kItem, tile.across);
    for (int64_t next = 0; next < tile.along; next += kBytes / kItem) {
      const int64_t column = std::min(next, tile.along - kBytes / kItem);
      for (int64_t step = strip; step < strip_end; step += kSide) {
        const int64_t row = std::min(step, tile.across - kSide);
        transpose_registers<kItem>(d, tile.to + column * kItem, tile.to_rows + row,
                                   tile.from + row * kItem, tile.from_rows + column);
      }
    }
  }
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
  if (pixels.count * pixels.item < kVector) return false;
  visit_item(pixels.item, [&](auto item) HWY_ATTR {
    if constexpr (item < kTileSide) {
      if (pixels.channels == 2) visit(item, std::integral_constant<int64_t, 2>());
      if (pixels.channels == 3) visit(item, std::integral_constant<int64_t, 3>());
      if (pixels.channels == 4) visit(item, std::integral_constant<int64_t, 4>());
    }
  });
  return true;
}

#else

template <int64_t kItem>
void transpose_items(const Tile tile) {
  for (int64_t row = 0; row < tile.across; ++row) {
    std::byte* to = tile.to + tile.to_rows[row];
    for (int64_t column = 0; column < tile.along; ++column) {
      move<kItem>(to + column * kItem, tile.from + tile.from_rows[column] + row * kItem);
    }
  }
}

#endif

}  // namespace

void transpose_kernel(const Tile& tile) {
  visit_item(tile.item, [&](auto item) HWY_ATTR { transpose_items<item>(tile); });
}

void interleave_kernel(std::byte* to, const std::byte* planes, int64_t pitch,
                       const Pixels& pixels) {
#if STRIDEWISE_HAS_VECTORS
  const auto vectors = [&](auto item, auto channels) HWY_ATTR {
    interleave_vectors<item, channels>(to, planes, pitch, pixels.count);
  };
  if (try_vectors(pixels, vectors)) return;
#endif
  copy_panel({to,
              planes,
              pixels.item,
              {pixels.channels, pixels.item, pitch},
              {pixels.count, pixels.channels * pixels.item, pixels.item}});
}

void deinterleave_kernel(std::byte* const* planes, const std::byte* from, const Pixels& pixels) {
#if STRIDEWISE_HAS_VECTORS
  const auto vectors = [&](auto item, auto channels) HWY_ATTR {
    deinterleave_vectors<item, channels>(planes, from, pixels.count);
  };
  if (try_vectors(pixels, vectors)) return;
#endif
  for (int64_t plane = 0; plane < pixels.channels; ++plane) {
    copy_panel({planes[plane],
                from + plane * pixels.item,
                pixels.item,
                {pixels.count, pixels.item, pixels.channels * pixels.item}});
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
