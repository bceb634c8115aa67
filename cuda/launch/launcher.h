// What all launch code shares: memory, grids, and the step from a plan to a kernel's parameters.
#pragma once

#include <cstdlib>
#include <vector>

#include "cuda/buffer.h"
#include "cuda/kernels/all.h"
#include "optimized/plan.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::cuda {

constexpr int64_t divide_up(int64_t number, int64_t divisor) {
  return (number + divisor - 1) / divisor;
}

// Throws `Unsupported` past CUDA's limit of 2^31 - 1 blocks.
Grid grid_of(int64_t blocks, int threads);
// For `count` items, `items_per_thread` to a thread. A lone block is no larger than it must be.
Grid grid_for(int64_t count, int items_per_thread = kItemsPerThread, int threads = kItemThreads);

class Launcher {
 public:
  explicit Launcher(std::shared_ptr<Machine> machine) : machine_(std::move(machine)) {}

  std::shared_ptr<Buffer> allocate(int64_t size) const {
    return std::make_shared<Buffer>(machine_, size);
  }

  // The buffer may be dropped right after a launch that reads it: it is released in order too.
  template <class T>
  std::shared_ptr<Buffer> upload(const std::vector<T>& table) const {
    auto buffer = allocate(std::ssize(table) * sizeof(T));
    buffer->upload(0, std::as_bytes(std::span(table)));
    return buffer;
  }

  template <class Kernel>
  void launch(const Kernel& kernel, Grid grid) const {
    static_assert(kKernelIndex<Kernel> < kKernelCount);
    machine_->launch(kKernelIndex<Kernel>, &kernel, grid);
  }

  void synchronize() const { machine_->synchronize(); }

 private:
  std::shared_ptr<Machine> machine_;
};

// Of element `offset` of a storage on the machine.
Address address_of(const StoragePtr& storage, DType dtype, int64_t offset);
inline Address address_of(const Tensor& tensor, int64_t offset) {
  return address_of(tensor.storage, tensor.dtype, offset);
}

// A plan's axes, placed in memory and counted in words of `width` bytes.
struct Loop {
  optimized::Axes axes;
  int64_t width;
  Address to;
  Address from;  // 0 if there is no source.
};

// Doubles the word for as long as axis 0 is contiguous and everything stays aligned. `alignment`
// is the bitwise or of any further byte offsets that the kernel adds. Axis 0 may end with size 1.
void widen(Loop& loop, uint64_t alignment = 0);

// Calls `visitor` with a zero of the word of `width` bytes.
template <class Visitor>
void visit_word(int64_t width, Visitor visitor) {
  // clang-format off
  switch (width) {
    case 1: return visitor(Word<1>{});
    case 2: return visitor(Word<2>{});
    case 4: return visitor(Word<4>{});
    case 8: return visitor(Word<8>{});
    default: return visitor(Word<16>{});
  }
  // clang-format on
}

// `value` over and over, so that any word can be cut from it.
Element repeated(const Element& value, DType dtype);

[[noreturn]] void refuse_axes();

// Adds an axis outside those that `indexer` has.
template <int kOperands, int kCapacity>
void add_axis(Indexer<kOperands, kCapacity>& indexer, int64_t size,
              const typename Indexer<kOperands, kCapacity>::Offsets& stride) {
  if (size == 1) return;
  if (indexer.rank == kCapacity) refuse_axes();
  indexer.axes[indexer.rank++] = {Divider(size), stride};
  indexer.count *= size;
  for (const int64_t step : stride) indexer.reach += (size - 1) * std::abs(step);
}

// The operands are the plan's, as far as there is room, and any others have stride 0.
template <int kOperands>
Indexer<kOperands> indexer_of(const optimized::Axes& axes) {
  Indexer<kOperands> indexer;
  for (const optimized::Axis& axis : axes) {
    const std::array all{axis.stride.to, axis.stride.from, axis.stride.other};
    typename Indexer<kOperands>::Offsets stride{};
    std::copy_n(all.begin(), std::min(stride.size(), all.size()), stride.begin());
    add_axis(indexer, axis.size, stride);
  }
  return indexer;
}

}  // namespace stridewise::cuda
