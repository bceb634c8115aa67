#include "cuda/gpu/entries.h"
#include "cuda/kernels/all.h"

namespace stridewise::cuda {
namespace {

// Written in PTX, so that each access is the one instruction that the emulator checks and counts.
// Left to itself, nvcc splits some wide stores, and takes an integer address to be generic.
template <class W>
STRIDEWISE_DEVICE void load_global(W& word, Address address) {
  if constexpr (sizeof(W) == 1) {
    uint32_t widened;  // No register is as narrow as a byte.
    asm volatile("ld.global.u8 %0, [%1];" : "=r"(widened) : "l"(address));
    word = static_cast<W>(widened);
  } else if constexpr (sizeof(W) == 2) {
    asm volatile("ld.global.u16 %0, [%1];" : "=h"(word) : "l"(address));
  } else if constexpr (sizeof(W) == 4) {
    asm volatile("ld.global.u32 %0, [%1];" : "=r"(word) : "l"(address));
  } else if constexpr (sizeof(W) == 8) {
    asm volatile("ld.global.u64 %0, [%1];" : "=l"(word) : "l"(address));
  } else {
    asm volatile("ld.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(word.low), "=l"(word.high)
                 : "l"(address));
  }
}

template <class W>
STRIDEWISE_DEVICE void store_global(Address address, W word) {
  if constexpr (sizeof(W) == 1) {
    asm volatile("st.global.u8 [%0], %1;" : : "l"(address), "r"(uint32_t{word}));
  } else if constexpr (sizeof(W) == 2) {
    asm volatile("st.global.u16 [%0], %1;" : : "l"(address), "h"(word));
  } else if constexpr (sizeof(W) == 4) {
    asm volatile("st.global.u32 [%0], %1;" : : "l"(address), "r"(word));
  } else if constexpr (sizeof(W) == 8) {
    asm volatile("st.global.u64 [%0], %1;" : : "l"(address), "l"(word));
  } else {
    asm volatile("st.global.v2.u64 [%0], {%1, %2};"
                 :
                 : "l"(address), "l"(word.low), "l"(word.high));
  }
}

// The GPU's `Thread` (see kernels/access.h).
struct GpuThread {
  int block;
  int index;
  int block_size;

  template <class W>
  STRIDEWISE_DEVICE void load(W& word, Address address, bool active) const {
    if (active) load_global(word, address);
  }
  template <class W>
  STRIDEWISE_DEVICE void store(Address address, W word, bool active) const {
    if (active) store_global(address, word);
  }
  template <class W, std::size_t kBytes>
  STRIDEWISE_DEVICE void load_shared(W& word, const std::array<unsigned char, kBytes>& array,
                                     int place, bool active) const {
    if (active) word = reinterpret_cast<const W*>(&array)[place];
  }
  template <class W, std::size_t kBytes>
  STRIDEWISE_DEVICE void store_shared(std::array<unsigned char, kBytes>& array, int place, W word,
                                      bool active) const {
    if (active) reinterpret_cast<W*>(&array)[place] = word;
  }
  STRIDEWISE_DEVICE void barrier() const { __syncthreads(); }
};

// `__grid_constant__` lets a kernel index its parameters without copying them to local memory.
template <class Kernel>
__global__ void __launch_bounds__(Kernel::kThreads) entry(const __grid_constant__ Kernel kernel) {
  __builtin_assume(threadIdx.x < Kernel::kThreads);
  GpuThread thread{static_cast<int>(blockIdx.x), static_cast<int>(threadIdx.x),
                   static_cast<int>(blockDim.x)};
  if constexpr (HasBarriers<Kernel>) {
    __shared__ typename Kernel::Shared shared;
    kernel.run(thread, shared);
  } else {
    kernel.run(thread);
  }
}

template <class... Kernel>
std::array<const void*, sizeof...(Kernel)> entries_of(boost::mp11::mp_list<Kernel...>) {
  return {reinterpret_cast<const void*>(&entry<Kernel>)...};
}

}  // namespace

const void* entry_of(std::size_t kernel) {
  static const auto entries = entries_of(Kernels{});
  return entries.at(kernel);
}

}  // namespace stridewise::cuda
