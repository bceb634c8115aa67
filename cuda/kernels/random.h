// Philox fills. A thread turns one counter into a group of elements that are neighbours in
// row-major order.
#pragma once

#include <Random123/philox.h>

#include "cuda/kernels/indexer.h"
#include "spec/random.h"

namespace stridewise::cuda {

inline constexpr int kWordsPerCounter = 4;
inline constexpr int kRandomThreads = 256;

constexpr int elements_per_counter(int words_per_number, bool complex) {
  return kWordsPerCounter / words_per_number / (complex ? 2 : 1);
}

template <class T>
struct RealOf {
  using Type = T;
};
template <class Real>
struct RealOf<Complex<Real>> {
  using Type = Real;
};

template <Distribution kDistribution, int kWordsPerNumber>
struct Random {
  static constexpr int kThreads = kRandomThreads;
  static constexpr int kCounter = 1;  // The operand of `groups` after `kTo`.

  Address to;
  DType dtype;
  RandomFill fill;
  int64_t numel;
  int64_t step;  // Between the elements of a group.
  bool aligned;  // A whole group is contiguous, and can be stored as words.
  Indexer<2> groups;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread) const {
    const int64_t group = int64_t{thread.block} * thread.block_size + thread.index;
    if (group >= groups.count) return;
    const auto offsets = groups.locate(group);
    const Bits bits = bits_of(offsets[kCounter]);
    visit_dtype(dtype, [&](auto zero) {
      using T = decltype(zero);
      if constexpr (serves<T>()) store(thread, offsets, elements<T>(bits));
    });
  }

 private:
  static constexpr int kNumbers = kWordsPerCounter / kWordsPerNumber;
  using Bits = std::array<uint64_t, kNumbers>;
  template <class T>
  using Group = std::array<T, elements_per_counter(kWordsPerNumber, kIsComplex<T>)>;

  template <class T>
  static constexpr bool serves() {
    if (kDistribution == Distribution::Integer) return true;
    return !std::is_integral_v<T> &&
           std::is_same_v<typename RealOf<T>::Type, double> == (kWordsPerNumber == 2);
  }

  STRIDEWISE_DEVICE Bits bits_of(uint64_t counter) const {
    const philox4x32_ctr_t words = philox4x32_R(
        10, {{static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32), 0, 0}},
        {{static_cast<uint32_t>(fill.seed), static_cast<uint32_t>(fill.seed >> 32)}});
    Bits bits;
    STRIDEWISE_UNROLL
    for (int i = 0; i < kNumbers; ++i) {
      bits[i] = kWordsPerNumber == 1 ? philox::join(words.v[i], 0)
                                     : philox::join(words.v[2 * i], words.v[2 * i + 1]);
    }
    return bits;
  }

  template <class T>
  STRIDEWISE_DEVICE Group<T> elements(const Bits& bits) const {
    using Number = typename RealOf<T>::Type;
    std::array<Number, kNumbers> numbers;
    if constexpr (kDistribution == Distribution::Normal) {
      using Real = std::conditional_t<kWordsPerNumber == 2, double, float>;
      constexpr Real kScale = kIsComplex<T> ? std::numbers::sqrt2_v<Real> / 2 : 1;
      STRIDEWISE_UNROLL
      for (int i = 0; i < kNumbers; i += 2) {
        const Complex<Real> pair = philox::normal_pair<Real>(bits[i], bits[i + 1]);
        numbers[i] = convert<Number>(pair.re * kScale);
        numbers[i + 1] = convert<Number>(pair.im * kScale);
      }
    } else {
      STRIDEWISE_UNROLL
      for (int i = 0; i < kNumbers; ++i) {
        if constexpr (kDistribution == Distribution::Uniform) {
          numbers[i] = philox::uniform<Number>(bits[i]);
        } else {
          numbers[i] = convert<Number>(philox::integer(bits[i], fill));
        }
      }
    }
    return std::bit_cast<Group<T>>(numbers);
  }

  template <class Thread, class T, std::size_t kCount>
  STRIDEWISE_DEVICE void store(Thread& thread, const Indexer<2>::Offsets& offsets,
                               const std::array<T, kCount>& group) const {
    using Piece = Word<sizeof group>;
    constexpr int kPieces = sizeof group / sizeof(Piece);
    const Global<T> first{Global<T>{to}.address(offsets[kTo])};
    const int64_t left = numel - offsets[kCounter] * int64_t{kCount};
    const bool whole = aligned && left >= int64_t{kCount};
    const auto pieces = std::bit_cast<std::array<Piece, kPieces>>(group);
    STRIDEWISE_UNROLL
    for (int i = 0; i < kPieces; ++i) Global<Piece>{first.base}.store(thread, i, pieces[i], whole);
    if (whole) return;
    STRIDEWISE_UNROLL
    for (int i = 0; i < int{kCount}; ++i) first.store(thread, i * step, group[i], i < left);
  }
};

}  // namespace stridewise::cuda
