#include "cuda/emulator/traffic.h"

#include <algorithm>

namespace stridewise::cuda {

bool TrafficCounter::record(int thread, Access access, int width, uint64_t address, bool active) {
  if (std::ssize(accesses_of_thread_) <= thread) {
    accesses_of_thread_.resize(thread + 1);
    requests_of_warp_.resize(thread / kWarpSize + 1);
  }
  std::vector<Request>& requests = requests_of_warp_[thread / kWarpSize];
  const std::size_t place = accesses_of_thread_[thread]++;
  if (place == requests.size()) requests.push_back({access, width});
  Request& request = requests[place];
  request.addresses[thread % kWarpSize] = address;
  if (active) request.active_lanes |= 1U << (thread % kWarpSize);
  return request.access == access && request.width == width;
}

void TrafficCounter::settle() {
  for (std::vector<Request>& requests : requests_of_warp_) {
    for (const Request& request : requests) count(request);
    requests.clear();
  }
  std::ranges::fill(accesses_of_thread_, 0);
}

std::vector<uint64_t> TrafficCounter::Request::distinct_units(int unit_bytes, int first_lane,
                                                              int lanes) const {
  std::vector<uint64_t> units;
  for (int lane = first_lane; lane < first_lane + lanes; ++lane) {
    if ((active_lanes >> lane) & 1U) units.push_back(addresses[lane] / unit_bytes);
  }
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

void TrafficCounter::count(const Request& request) {
  if (request.active_lanes == 0) return;
  if (request.access == Access::Load || request.access == Access::Store) {
    GlobalTraffic& sum = request.access == Access::Load ? total_.loads : total_.stores;
    sum.bytes += std::ssize(request.distinct_units(request.width, 0, kWarpSize)) * request.width;
    sum.sectors += std::ssize(request.distinct_units(kSectorBytes, 0, kWarpSize));
    return;
  }
  // Words of 8 and 16 bytes span several banks, and are served a half and a quarter warp at a time.
  ++total_.shared_requests;
  const int unit_bytes = std::max(request.width, kBankBytes);
  const int lanes = kBanks * kBankBytes / unit_bytes;
  for (int first = 0; first < kWarpSize; first += lanes) {
    std::array<int, kBanks> passes{};
    for (const uint64_t unit : request.distinct_units(unit_bytes, first, lanes)) {
      ++passes[unit % lanes];
    }
    total_.bank_conflicts += std::max(std::ranges::max(passes) - 1, 0);
  }
}

}  // namespace stridewise::cuda
