// Finds the accesses to shared memory whose result depends on the order of threads.
#pragma once

#include <cstdint>
#include <vector>

namespace stridewise::cuda {

class Hazards {
 public:
  void start_block(std::size_t shared_bytes);
  void pass_barrier() { ++phase_; }

  // Each returns what is wrong with the access, or null.
  const char* read(int thread, std::size_t offset, std::size_t length);
  const char* write(int thread, std::size_t offset, std::size_t length);

 private:
  static constexpr int kSeveral = -1;

  struct History {
    std::uint64_t written_in = 0;
    std::uint64_t read_in = 0;
    int writer = 0;
    int reader = 0;
  };

  // Phases are numbered on from block to block, so nothing needs clearing.
  std::uint64_t phase_ = 0;
  std::uint64_t first_phase_ = 0;
  std::vector<History> bytes_;
};

}  // namespace stridewise::cuda
