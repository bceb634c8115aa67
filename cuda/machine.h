// What the launch code needs of a GPU, or of its emulator.
#pragma once

#include <cstddef>
#include <span>

#include "cuda/kernels/access.h"

namespace stridewise::cuda {

struct Grid {
  int blocks = 1;
  int threads = 1;  // In each block.
};

// Calls may come from several threads. They take effect in the order they were made, and only
// `download` and `synchronize` wait for that. Sizes count bytes, and are above 0.
class Machine {
 public:
  Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  // Aligned to 256 bytes. Throws `std::bad_alloc` when memory is out.
  virtual Address allocate(int64_t size) = 0;
  virtual void release(Address allocation) noexcept = 0;

  // `bytes` may be freed as soon as this returns.
  virtual void upload(Address to, std::span<const std::byte> bytes) = 0;
  virtual void download(std::span<std::byte> bytes, Address from) = 0;
  // From the start of one allocation to the start of another.
  virtual void copy(Address to, Address from, int64_t size) = 0;

  // `kernel` is a place in `Kernels`, and `parameters` points to a struct of that type.
  virtual void launch(std::size_t kernel, const void* parameters, Grid grid) = 0;
  virtual void synchronize() = 0;
};

}  // namespace stridewise::cuda
