// From the number of an item to its offset in each operand, with no division instruction.
#pragma once

#include "cuda/kernels/access.h"

namespace stridewise::cuda {

// Divides by multiplying (Granlund and Montgomery's round-up method).
class Divider {
 public:
  Divider() = default;
  explicit Divider(uint64_t divisor)
      : divisor_(divisor), shift_(static_cast<uint32_t>(std::bit_width(divisor - 1))) {
    const __uint128_t excess = (__uint128_t{1} << shift_) - divisor;
    const auto fraction = static_cast<uint64_t>((excess << 64) / divisor);
    multiplier64_ = fraction + 1;
    multiplier32_ = static_cast<uint32_t>(fraction >> 32) + 1;
  }

  // Leaves the quotient in `number`, and returns the remainder. `Index` is uint32_t or uint64_t,
  // and its top bit is clear in the number and the divisor.
  template <class Index>
  STRIDEWISE_DEVICE Index divide(Index& number) const {
    const Index quotient = (high_product(number) + number) >> shift_;
    const Index remainder = number - quotient * static_cast<Index>(divisor_);
    number = quotient;
    return remainder;
  }

 private:
  STRIDEWISE_DEVICE uint32_t high_product(uint32_t number) const {
    return static_cast<uint32_t>((uint64_t{number} * multiplier32_) >> 32);
  }
  STRIDEWISE_DEVICE uint64_t high_product(uint64_t number) const {
    return static_cast<uint64_t>((__uint128_t{number} * multiplier64_) >> 64);
  }

  uint64_t divisor_;
  uint64_t multiplier64_;
  uint32_t shift_;
  uint32_t multiplier32_;
};

// Axes have sizes of 2 or more, so only a tensor of over 2^32 elements can have more of them.
inline constexpr int kMaxAxes = 32;

// An operand need not be memory: a stride of 1 on one axis and 0 on the others gives a coordinate.
template <int kOperands, int kCapacity = kMaxAxes>
struct Indexer {
  using Offsets = std::array<int64_t, kOperands>;
  struct Axis {
    Divider size;
    Offsets stride;
  };

  int64_t count = 1;
  int64_t reach = 0;  // No offset is further from 0.
  int rank = 0;
  std::array<Axis, kCapacity> axes{};  // Innermost first.

  // Of items `first`, `first + step` and so on. Those of an item past `count` mean nothing.
  template <int kItems>
  STRIDEWISE_DEVICE std::array<Offsets, kItems> locate(int64_t first, int step) const {
    if ((count | reach) <= INT32_MAX) return locate_in<uint32_t, kItems>(first, step);
    return locate_in<uint64_t, kItems>(first, step);
  }

  STRIDEWISE_DEVICE Offsets locate(int64_t item) const { return locate<1>(item, 0)[0]; }

  template <class Thread>
  STRIDEWISE_DEVICE std::array<Offsets, kItemsPerThread> locate_items(const Thread& thread) const {
    return locate<kItemsPerThread>(item_of(thread, 0), thread.block_size);
  }

  template <class Thread>
  STRIDEWISE_DEVICE bool has_item(const Thread& thread, int i) const {
    return item_of(thread, i) < count;
  }

 private:
  // Unsigned sums wrap, so a negative stride works as it is.
  template <class Index, int kItems>
  STRIDEWISE_DEVICE std::array<Offsets, kItems> locate_in(int64_t first, int step) const {
    std::array<Index, kItems> rest;
    std::array<std::array<Index, kOperands>, kItems> sums{};
    STRIDEWISE_UNROLL
    for (int i = 0; i < kItems; ++i) rest[i] = static_cast<Index>(first + i * step);

    STRIDEWISE_KEEP_LOOP
    for (int axis = 0; axis < rank; ++axis) {
      STRIDEWISE_UNROLL
      for (int i = 0; i < kItems; ++i) {
        const Index coordinate = axes[axis].size.divide(rest[i]);
        STRIDEWISE_UNROLL
        for (int operand = 0; operand < kOperands; ++operand) {
          sums[i][operand] += coordinate * static_cast<Index>(axes[axis].stride[operand]);
        }
      }
    }

    std::array<Offsets, kItems> offsets;
    STRIDEWISE_UNROLL
    for (int i = 0; i < kItems; ++i) {
      STRIDEWISE_UNROLL
      for (int operand = 0; operand < kOperands; ++operand) {
        offsets[i][operand] = static_cast<std::make_signed_t<Index>>(sums[i][operand]);
      }
    }
    return offsets;
  }
};

// The usual order of operands.
inline constexpr int kTo = 0;
inline constexpr int kFrom = 1;
inline constexpr int kOther = 2;

// The thread's items of one operand.
template <class T, class Thread, int kOperands>
STRIDEWISE_DEVICE std::array<T, kItemsPerThread> load_items(
    Thread& thread, Global<T> from, const Indexer<kOperands>& items,
    const std::array<typename Indexer<kOperands>::Offsets, kItemsPerThread>& offsets, int operand) {
  std::array<T, kItemsPerThread> values;
  STRIDEWISE_UNROLL
  for (int i = 0; i < kItemsPerThread; ++i) {
    values[i] = from.load(thread, offsets[i][operand], items.has_item(thread, i));
  }
  return values;
}

// Stores `value_of(i)` as the thread's item `i` of the destination.
template <class T, class Thread, int kOperands, class ValueOf>
STRIDEWISE_DEVICE void store_items(
    Thread& thread, Global<T> to, const Indexer<kOperands>& items,
    const std::array<typename Indexer<kOperands>::Offsets, kItemsPerThread>& offsets,
    ValueOf value_of) {
  STRIDEWISE_UNROLL
  for (int i = 0; i < kItemsPerThread; ++i) {
    to.store(thread, offsets[i][kTo], value_of(i), items.has_item(thread, i));
  }
}

}  // namespace stridewise::cuda
