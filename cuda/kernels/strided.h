// Kernels that visit any strided layout in the destination's order. Where rows are contiguous and
// aligned, the launch code makes `W` wider than an element, which vectorises them.
#pragma once

#include "cuda/kernels/indexer.h"
#include "spec/element.h"

namespace stridewise::cuda {

template <class W>
struct Copy {
  static constexpr int kThreads = kItemThreads;

  Global<W> to;
  Global<W> from;
  Indexer<2> items;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread) const {
    const auto offsets = items.locate_items(thread);
    const auto words = load_items(thread, from, items, offsets, kFrom);
    store_items(thread, to, items, offsets, [&](int i) { return words[i]; });
  }
};

template <class W>
struct Fill {
  static constexpr int kThreads = kItemThreads;

  Global<W> to;
  W value;
  Indexer<1> items;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread) const {
    store_items(thread, to, items, items.locate_items(thread), [&](int) { return value; });
  }
};

// The smallest of three types that holds every `T` exactly.
template <class T>
using ExactType = std::conditional_t<
    std::is_integral_v<T>, int64_t,
    std::conditional_t<kIsHalf<T> || std::is_same_v<T, float>, float, Complex<double>>>;

// Going through `Exact` takes three kernels where each pair of dtypes would take 132. The kernels
// below branch on dtype too: all threads go the same way, so it costs a few instructions.
template <class Exact>
struct Convert {
  static constexpr int kThreads = kItemThreads;

  Address to;
  Address from;
  DType to_dtype;
  DType from_dtype;
  Indexer<2> items;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread) const {
    const auto offsets = items.locate_items(thread);
    std::array<Exact, kItemsPerThread> exact{};
    visit_dtype(from_dtype, [&](auto zero) {
      using T = decltype(zero);
      if constexpr (std::is_same_v<ExactType<T>, Exact>) {
        const auto values = load_items(thread, Global<T>{from}, items, offsets, kFrom);
        STRIDEWISE_UNROLL
        for (int i = 0; i < kItemsPerThread; ++i) exact[i] = convert<Exact>(values[i]);
      }
    });
    visit_dtype(to_dtype, [&](auto zero) {
      using T = decltype(zero);
      store_items(thread, Global<T>{to}, items, offsets,
                  [&](int i) { return convert<T>(exact[i]); });
    });
  }
};

struct Negate {
  static constexpr int kThreads = kItemThreads;

  Address to;
  Address from;
  DType dtype;
  Indexer<2> items;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread) const {
    const auto offsets = items.locate_items(thread);
    visit_dtype(dtype, [&](auto zero) {
      using T = decltype(zero);
      const auto values = load_items(thread, Global<T>{from}, items, offsets, kFrom);
      store_items(thread, Global<T>{to}, items, offsets, [&](int i) { return negated(values[i]); });
    });
  }
};

struct Add {
  static constexpr int kThreads = kItemThreads;

  Address to;
  Address from;
  Address other;
  DType dtype;
  Indexer<3> items;

  template <class Thread>
  STRIDEWISE_DEVICE void run(Thread& thread) const {
    const auto offsets = items.locate_items(thread);
    visit_dtype(dtype, [&](auto zero) {
      using T = decltype(zero);
      const auto left = load_items(thread, Global<T>{from}, items, offsets, kFrom);
      const auto right = load_items(thread, Global<T>{other}, items, offsets, kOther);
      store_items(thread, Global<T>{to}, items, offsets,
                  [&](int i) { return sum(left[i], right[i]); });
    });
  }
};

}  // namespace stridewise::cuda
