// A GPU on the CPU. It runs the kernels' own source, and throws `Fault` for an access outside an
// allocation or a shared array, a misaligned one, a race in shared memory, or a divergent barrier.
#pragma once

#include <atomic>
#include <typeinfo>

#include "cuda/emulator/fault.h"
#include "cuda/emulator/launch.h"

namespace stridewise::cuda {

struct EmulatorOptions {
  int64_t capacity = int64_t{1} << kOffsetBits;  // Of its memory, in bytes.
  std::optional<Order> order;                    // By default, launches take the three in turn.
  Traffic* traffic = nullptr;  // If set, launches add to it, and must not overlap.
};

class Emulator : public Machine {
 public:
  explicit Emulator(const EmulatorOptions& options = {})
      : options_(options), memory_(options.capacity) {}

  Address allocate(int64_t size) override { return memory_.allocate(size); }
  void release(Address allocation) noexcept override { memory_.release(allocation); }
  void upload(Address to, std::span<const std::byte> bytes) override;
  void download(std::span<std::byte> bytes, Address from) override;
  void copy(Address to, Address from, int64_t size) override;
  void launch(std::size_t kernel, const void* parameters, Grid grid) override;
  void synchronize() override {}

  // The kernel need not be one of `Kernels`.
  template <class Kernel>
  void run(const Kernel& kernel, Grid grid) {
    static_assert(sizeof(Kernel) <= kMaxParameterBytes && std::is_trivially_copyable_v<Kernel>);
    if constexpr (HasBarriers<Kernel>) {
      using Shared = typename Kernel::Shared;
      static_assert(sizeof(Shared) <= kMaxSharedBytes);
      run(typeid(Kernel), Kernel::kThreads, grid, sizeof(Shared),
          [&kernel](EmulatedThread& thread, void* shared) {
            kernel.run(thread, *static_cast<Shared*>(shared));
          });
    } else {
      run(typeid(Kernel), Kernel::kThreads, grid, 0,
          [&kernel](EmulatedThread& thread, void*) { kernel.run(thread); });
    }
  }

 private:
  static constexpr std::size_t kMaxParameterBytes = 4096;

  void run(const std::type_info& kernel, int most_threads, Grid grid, std::size_t shared_bytes,
           const Launch::Body& body);

  EmulatorOptions options_;
  Memory memory_;
  std::atomic<uint64_t> launches_ = 0;
};

}  // namespace stridewise::cuda
