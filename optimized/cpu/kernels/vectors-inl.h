// What every kernel file uses. Like them, it is compiled once for each SIMD target.
#if defined(STRIDEWISE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_VECTORS_INL
#undef STRIDEWISE_VECTORS_INL
#else
#define STRIDEWISE_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "optimized/cpu/kernels/moves.h"

// Highway's scalar target has one lane, and so no shuffles.
#undef STRIDEWISE_HAS_VECTORS
#define STRIDEWISE_HAS_VECTORS (HWY_TARGET != HWY_SCALAR)

// For a lambda, which is then compiled for the target as with `HWY_ATTR`.
#undef STRIDEWISE_INLINE
#define STRIDEWISE_INLINE HWY_ATTR __attribute__((always_inline))

#undef STRIDEWISE_UNROLL
#define STRIDEWISE_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace stridewise::optimized::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// In bytes.
inline constexpr int64_t kVector = STRIDEWISE_HAS_VECTORS ? HWY_MAX_BYTES : 16;

template <class D>
inline constexpr int64_t kLanes = static_cast<int64_t>(hn::MaxLanes(D()));

// The lanes that move elements of `kItem` bytes.
template <int64_t kItem>
using Lane = hwy::UnsignedFromSize<std::min<int64_t>(kItem, 8)>;

// Pointers may have any alignment.
template <class D>
HWY_INLINE hn::Vec<D> load(D d, const std::byte* from) {
  return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(from));
}

template <class D>
HWY_INLINE void store(hn::Vec<D> vector, D d, std::byte* to) {
  hn::StoreU(vector, d, reinterpret_cast<hn::TFromD<D>*>(to));
}

// Copies `kBytes`, a power of two. The two ranges may overlap.
template <int64_t kBytes>
HWY_INLINE void move(std::byte* to, const std::byte* from) {
  if constexpr (kBytes > kVector) {
    move<kBytes / 2>(to, from);
    move<kBytes / 2>(to + kBytes / 2, from + kBytes / 2);
  } else if constexpr (kBytes > 16) {
    const hn::CappedTag<std::uint8_t, kBytes> d;
    store(load(d, from), d, to);
  } else {
    std::array<std::byte, kBytes> held;
    std::memcpy(held.data(), from, kBytes);
    std::memcpy(to, held.data(), kBytes);
  }
}

// Calls `visit` with `item`, an element size, as a compile-time constant.
template <class Visit>
HWY_INLINE void visit_item(int64_t item, const Visit& visit) {
  // clang-format off
  switch (item) {
    case 1: return visit(std::integral_constant<int64_t, 1>());
    case 2: return visit(std::integral_constant<int64_t, 2>());
    case 4: return visit(std::integral_constant<int64_t, 4>());
    case 8: return visit(std::integral_constant<int64_t, 8>());
    default: return visit(std::integral_constant<int64_t, 16>());
  }
  // clang-format on
}

// Calls `body(first)` on groups of `step` that cover [0, count). The last group overlaps the one
// before, so `count` is at least `step`.
template <class Body>
HWY_INLINE void cover(int64_t count, int64_t step, const Body& body) {
  const int64_t last = count - step;
  for (int64_t first = 0; first < count; first += step) body(std::min(first, last));
}

// Calls `body(to, from, other)` on each `kStep` elements of a run. The rest goes through buffers,
// so no element is visited twice. Sizes are of one element; an absent source has 0.
template <int64_t kStep, int64_t kTo, int64_t kFrom, int64_t kOther = 0, class Body>
HWY_INLINE void map_vectors(std::byte* to, const std::byte* from, const std::byte* other,
                            int64_t count, const Body& body) {
  int64_t done = 0;
  for (; done + kStep <= count; done += kStep) {
    body(to + done * kTo, from + done * kFrom, other + done * kOther);
  }
  const auto rest = static_cast<std::size_t>(count) % kStep;
  if (rest == 0) return;
  std::array<std::byte, kStep * kTo> result;
  std::array<std::byte, kStep*(kFrom + kOther)> sources{};
  std::byte* second = sources.data() + kStep * kFrom;
  std::memcpy(sources.data(), from + done * kFrom, rest * kFrom);
  if constexpr (kOther != 0) std::memcpy(second, other + done * kOther, rest * kOther);
  body(result.data(), sources.data(), second);
  std::memcpy(to + done * kTo, result.data(), rest * kTo);
}

#if STRIDEWISE_HAS_VECTORS
using Bytes = hn::ScalableTag<std::uint8_t>;

// A vector full of the `kItem` bytes at `value`.
template <int64_t kItem>
HWY_INLINE hn::Vec<Bytes> repeated(const std::byte* value) {
  alignas(16) std::array<Lane<kItem>, (kItem + 7) / 8> lanes;
  std::memcpy(lanes.data(), value, kItem);
  const hn::ScalableTag<Lane<kItem>> d;
  if constexpr (kItem == 16) {
    return hn::BitCast(Bytes(), hn::LoadDup128(d, lanes.data()));
  } else {
    return hn::BitCast(Bytes(), hn::Set(d, lanes[0]));
  }
}

// Loads `kCount` vectors and deals their lanes out in turn.
template <int64_t kCount, class D>
HWY_INLINE void load_interleaved(D d, const std::byte* from, hn::Vec<D>* vectors) {
  const auto* lanes = reinterpret_cast<const hn::TFromD<D>*>(from);
  if constexpr (kCount == 2) {
    hn::LoadInterleaved2(d, lanes, vectors[0], vectors[1]);
  } else if constexpr (kCount == 3) {
    hn::LoadInterleaved3(d, lanes, vectors[0], vectors[1], vectors[2]);
  } else {
    hn::LoadInterleaved4(d, lanes, vectors[0], vectors[1], vectors[2], vectors[3]);
  }
}
#endif

}  // namespace stridewise::optimized::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
