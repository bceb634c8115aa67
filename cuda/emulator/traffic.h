// A model of what kernels ask of the memory system. It counts; it knows no caches and no time.
#pragma once

#include <vector>

#include "cuda/kernels/access.h"

namespace stridewise::cuda {

// Sums over warp requests: one instruction of up to 32 threads.
struct GlobalTraffic {
  int64_t bytes = 0;  // A byte that several threads of a request ask for counts once.
  int64_t sectors = 0;

  // The share of the bytes in the sectors touched that were asked for.
  double efficiency() const {
    return sectors == 0 ? 1
                        : static_cast<double>(bytes) / static_cast<double>(sectors * kSectorBytes);
  }
};

struct Traffic {
  GlobalTraffic loads;
  GlobalTraffic stores;
  int64_t shared_requests = 0;
  int64_t bank_conflicts = 0;  // Passes beyond those that the width of a request needs.
};

enum class Access : std::uint8_t { Load, Store, SharedLoad, SharedStore };

// The n-th accesses of a warp's threads since the last barrier form one request.
class TrafficCounter {
 public:
  explicit TrafficCounter(Traffic& total) : total_(total) {}

  // False if the other threads of the warp made a different kind of access at this point.
  bool record(int thread, Access access, int width, uint64_t address, bool active);
  // At a barrier, and at the end of a block.
  void settle();

 private:
  struct Request {
    Access access;
    int width;
    uint32_t active_lanes = 0;
    std::array<uint64_t, kWarpSize> addresses{};

    std::vector<uint64_t> distinct_units(int unit_bytes, int first_lane, int lanes) const;
  };

  void count(const Request& request);

  Traffic& total_;
  std::vector<std::size_t> accesses_of_thread_;
  std::vector<std::vector<Request>> requests_of_warp_;
};

}  // namespace stridewise::cuda
