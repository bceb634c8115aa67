#include "cuda/emulator/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "cuda/emulator/fault.h"
#include "cuda/emulator/fibers.h"
#include "cuda/emulator/hazards.h"

namespace stridewise::cuda {
namespace {

const char* noun_of(Access access) {
  return access == Access::Load || access == Access::SharedLoad ? "load" : "store";
}

}  // namespace

// What is costly to set up. Each host thread has one, for all its launches.
struct Launch::Workspace {
  Fibers fibers;
  Hazards hazards;
  std::vector<Word16> shared = std::vector<Word16>(kMaxSharedBytes / sizeof(Word16));

  static Workspace& mine() {
    thread_local Workspace workspace;
    return workspace;
  }
};

Launch::Launch(Memory& memory, Grid grid, Order order, uint64_t seed, Traffic* traffic)
    : memory_(memory), grid_(grid), order_(order), seed_(seed), workspace_(Workspace::mine()) {
  if (traffic != nullptr) counter_.emplace(*traffic);
}

void Launch::run(std::size_t shared_bytes, const Body& body) {
  for (const int block : ordered(grid_.blocks)) {
    if (shared_bytes > 0) {
      run_with_barriers(block, shared_bytes, body);
    } else {
      for (const int index : ordered(grid_.threads)) {
        EmulatedThread thread{block, index, grid_.threads, *this};
        body(thread, nullptr);
      }
      settle();
    }
    if (!fault_.empty()) throw Fault(fault_);
  }
}

void Launch::run_with_barriers(int block, std::size_t shared_bytes, const Body& body) {
  const std::function<void(int)> run_thread = [&](int index) {
    EmulatedThread thread{block, index, grid_.threads, *this};
    body(thread, workspace_.shared.data());
  };
  workspace_.hazards.start_block(shared_bytes);
  for (std::vector<int> running = ordered(grid_.threads); !running.empty();) {
    std::vector<int> waiting;
    waiting.reserve(running.size());
    for (const int index : running) {
      if (!workspace_.fibers.resume(index, run_thread)) waiting.push_back(index);
    }
    if (!waiting.empty() && waiting.size() < running.size()) {
      fault({block, waiting[0], grid_.threads, *this},
            "waits at a barrier that others never reach");
    }
    workspace_.hazards.pass_barrier();
    settle();
    running = std::move(waiting);
  }
}

std::vector<int> Launch::ordered(int count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  if (order_ == Order::Reversed) std::ranges::reverse(indices);
  if (order_ == Order::Shuffled) std::ranges::shuffle(indices, std::minstd_rand(++seed_));
  return indices;
}

void Launch::access_global(const EmulatedThread& thread, Access access, void* word, int width,
                           Address address, bool active) {
  count(thread, access, width, address, active);
  if (!active) return;
  Allocation* allocation = allocation_of(address);
  const int64_t offset = offset_of(address);
  if (allocation == nullptr || !allocation->holds(offset, width)) {
    fault(thread, fmt::format("a {}-byte {} is outside every allocation", width, noun_of(access)));
  } else if ((offset & (width - 1)) != 0) {
    fault(thread,
          fmt::format("a {}-byte {} at byte {} is misaligned", width, noun_of(access), offset));
  } else if (access == Access::Load) {
    std::memcpy(word, allocation->read(offset), width);
  } else {
    std::memcpy(allocation->write(offset, width), word, width);
  }
}

void Launch::access_shared(const EmulatedThread& thread, Access access, void* word, int width,
                           std::span<const unsigned char> array, int place, bool active) {
  auto* shared = reinterpret_cast<unsigned char*>(workspace_.shared.data());
  const int64_t in_array = int64_t{place} * width;
  const int64_t offset = array.data() - shared + in_array;
  count(thread, access, width, offset, active);
  if (!active) return;
  if (place < 0 || in_array + width > std::ssize(array)) {
    return fault(thread, fmt::format("a {} is outside its shared array", noun_of(access)));
  }
  const char* hazard = nullptr;
  if (access == Access::SharedLoad) {
    hazard = workspace_.hazards.read(thread.index, offset, width);
    if (hazard == nullptr) std::memcpy(word, shared + offset, width);
  } else {
    hazard = workspace_.hazards.write(thread.index, offset, width);
    if (hazard == nullptr) std::memcpy(shared + offset, word, width);
  }
  if (hazard != nullptr) fault(thread, fmt::format("in shared memory, {}", hazard));
}

void Launch::barrier(const EmulatedThread& thread) { workspace_.fibers.pause(thread.index); }

Allocation* Launch::allocation_of(Address address) {
  for (const auto& [slot, allocation] : seen_slots_) {
    if (slot == slot_of(address)) return allocation;
  }
  return seen_slots_.emplace_back(slot_of(address), memory_.find(address)).second;
}

void Launch::count(const EmulatedThread& thread, Access access, int width, uint64_t address,
                   bool active) {
  if (counter_ && !counter_->record(thread.index, access, width, address, active)) {
    fault(thread, "is out of step with its warp");
  }
}

void Launch::settle() {
  if (counter_) counter_->settle();
}

void Launch::fault(const EmulatedThread& thread, const std::string& what) {
  if (fault_.empty()) {
    fault_ = fmt::format("thread {} of block {}: {}", thread.index, thread.block, what);
  }
}

}  // namespace stridewise::cuda
