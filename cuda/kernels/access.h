// How a kernel reaches memory. One source serves the GPU and the emulator.
//
// A kernel is a struct of parameters with `template <class Thread> void run(Thread&) const`. One
// that has barriers declares a `Shared` struct, which `run` also takes. A `Thread` has `block`,
// `index`, `block_size` and `barrier()`, and makes the accesses below.
//
// The threads of a warp make the same sequence of accesses, and those with nothing to do pass
// `active = false` (or stop early). That is how the GPU runs them, and how the emulator knows which
// accesses form one request.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define STRIDEWISE_DEVICE __device__ __forceinline__
#define STRIDEWISE_UNROLL _Pragma("unroll")
#define STRIDEWISE_KEEP_LOOP _Pragma("unroll 1")
#else
#define STRIDEWISE_DEVICE inline
#define STRIDEWISE_UNROLL
#define STRIDEWISE_KEEP_LOOP
#endif

namespace stridewise::cuda {

using std::int64_t;
using std::uint32_t;
using std::uint64_t;

// Of a byte of device memory.
using Address = uint64_t;

inline constexpr int kWarpSize = 32;
inline constexpr int kSectorBytes = 32;
inline constexpr int kBanks = 32;
inline constexpr int kBankBytes = 4;
inline constexpr int kWidestWord = 16;

struct alignas(kWidestWord) Word16 {
  uint64_t low;
  uint64_t high;
};

// What one instruction moves. It must be aligned to its size.
template <std::size_t kBytes>
using Word = std::conditional_t<
    kBytes <= 2, std::conditional_t<kBytes == 1, std::uint8_t, std::uint16_t>,
    std::conditional_t<kBytes == 4, uint32_t, std::conditional_t<kBytes == 8, uint64_t, Word16>>>;

template <class Kernel>
concept HasBarriers = requires { typename Kernel::Shared; };

// Global memory as an array of `T`. An inactive load gives `otherwise`.
template <class T>
struct Global {
  Address base;

  STRIDEWISE_DEVICE Address address(int64_t index) const {
    return base + static_cast<uint64_t>(index) * sizeof(T);
  }
  // How many items lie before item `index` in its sector. A warp that starts so much earlier asks
  // for whole sectors.
  STRIDEWISE_DEVICE int lead(int64_t index) const {
    return static_cast<int>(address(index) % kSectorBytes / sizeof(T));
  }

  template <class Thread>
  STRIDEWISE_DEVICE T load(Thread& thread, int64_t index, bool active, T otherwise = {}) const {
    auto word = std::bit_cast<Word<sizeof(T)>>(otherwise);
    thread.load(word, address(index), active);
    if constexpr (std::is_same_v<T, bool>) {
      return word != 0;
    } else {
      return std::bit_cast<T>(word);
    }
  }

  template <class Thread>
  STRIDEWISE_DEVICE void store(Thread& thread, int64_t index, T value, bool active) const {
    thread.store(address(index), std::bit_cast<Word<sizeof(T)>>(value), active);
  }
};

// Room in shared memory for `kCount` of `T`. An access may name a narrower `Item`, and then counts
// in those.
template <class T, int kCount>
class SharedArray {
 public:
  template <class Item = T, class Thread>
  STRIDEWISE_DEVICE Item load(Thread& thread, int index, bool active = true) const {
    Word<sizeof(Item)> word{};
    thread.load_shared(word, bytes_, index, active);
    return std::bit_cast<Item>(word);
  }

  template <class Item, class Thread>
  STRIDEWISE_DEVICE void store(Thread& thread, int index, Item value, bool active) {
    thread.store_shared(bytes_, index, std::bit_cast<Word<sizeof(Item)>>(value), active);
  }

 private:
  alignas(kWidestWord) std::array<unsigned char, sizeof(T) * kCount> bytes_;
};

STRIDEWISE_DEVICE bool within(int index, int count) { return index >= 0 && index < count; }

// Kernels without a tile give each thread this many items, and load them all before storing any, so
// that enough bytes are in flight to fill the memory bus.
inline constexpr int kItemsPerThread = 4;
inline constexpr int kItemThreads = 128;

// Item `i` of a thread. Neighbouring threads have neighbouring items.
template <class Thread>
STRIDEWISE_DEVICE int64_t item_of(const Thread& thread, int i) {
  return (int64_t{thread.block} * kItemsPerThread + i) * thread.block_size + thread.index;
}

}  // namespace stridewise::cuda
