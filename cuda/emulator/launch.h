// One emulated launch: its blocks one after another, and every access checked.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cuda/emulator/memory.h"
#include "cuda/emulator/traffic.h"
#include "cuda/machine.h"

namespace stridewise::cuda {

// Of the blocks of a grid, and of the threads of a block between two barriers.
enum class Order : std::uint8_t { Forward, Reversed, Shuffled };

inline constexpr std::size_t kMaxSharedBytes = std::size_t{48} << 10;

class Launch;

// The emulator's `Thread` (see kernels/access.h).
struct EmulatedThread {
  int block;
  int index;
  int block_size;
  Launch& launch;

  template <class W>
  void load(W& word, Address address, bool active) const;
  template <class W>
  void store(Address address, W word, bool active) const;
  template <class W, std::size_t kBytes>
  void load_shared(W& word, const std::array<unsigned char, kBytes>& array, int place,
                   bool active) const;
  template <class W, std::size_t kBytes>
  void store_shared(std::array<unsigned char, kBytes>& array, int place, W word, bool active) const;
  void barrier() const;
};

class Launch {
 public:
  using Body = std::function<void(EmulatedThread&, void* shared)>;

  // `traffic` may be null.
  Launch(Memory& memory, Grid grid, Order order, uint64_t seed, Traffic* traffic);

  // With no shared memory there are no barriers, and threads are plain calls. Throws the first
  // `Fault` when its block has ended; the faulty access itself does nothing.
  void run(std::size_t shared_bytes, const Body& body);

  void access_global(const EmulatedThread& thread, Access access, void* word, int width,
                     Address address, bool active);
  void access_shared(const EmulatedThread& thread, Access access, void* word, int width,
                     std::span<const unsigned char> array, int place, bool active);
  void barrier(const EmulatedThread& thread);

 private:
  struct Workspace;

  std::vector<int> ordered(int count);
  void run_with_barriers(int block, std::size_t shared_bytes, const Body& body);
  Allocation* allocation_of(Address address);
  void count(const EmulatedThread& thread, Access access, int width, uint64_t address, bool active);
  void settle();
  void fault(const EmulatedThread& thread, const std::string& what);

  Memory& memory_;
  Grid grid_;
  Order order_;
  uint64_t seed_;
  std::optional<TrafficCounter> counter_;
  Workspace& workspace_;
  std::vector<std::pair<uint64_t, Allocation*>> seen_slots_;  // Spares the lock of `memory_`.
  std::string fault_;
};

template <class W>
void EmulatedThread::load(W& word, Address address, bool active) const {
  launch.access_global(*this, Access::Load, &word, sizeof word, address, active);
}

template <class W>
void EmulatedThread::store(Address address, W word, bool active) const {
  launch.access_global(*this, Access::Store, &word, sizeof word, address, active);
}

template <class W, std::size_t kBytes>
void EmulatedThread::load_shared(W& word, const std::array<unsigned char, kBytes>& array, int place,
                                 bool active) const {
  launch.access_shared(*this, Access::SharedLoad, &word, sizeof word, array, place, active);
}

template <class W, std::size_t kBytes>
void EmulatedThread::store_shared(std::array<unsigned char, kBytes>& array, int place, W word,
                                  bool active) const {
  launch.access_shared(*this, Access::SharedStore, &word, sizeof word, array, place, active);
}

inline void EmulatedThread::barrier() const { launch.barrier(*this); }

}  // namespace stridewise::cuda
