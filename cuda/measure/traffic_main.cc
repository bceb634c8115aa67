// Prints the traffic table of docs/cuda.md.
#include <fmt/core.h>

#include "cuda/measure/workloads.h"

int main() {
  using namespace stridewise::cuda;
  fmt::print("| workload | dtype | sizes | loads | stores | bank conflicts |\n");
  fmt::print("|---|---|---|--:|--:|--:|\n");
  const auto percent = [](const GlobalTraffic& part) {
    return part.sectors == 0 ? "-" : fmt::format("{:.1f}%", 100 * part.efficiency());
  };
  for (const Workload& workload : workloads(1 << 20)) {
    const Traffic traffic = count_traffic(workload);
    fmt::print("| {} | {} | {} | {} | {} | {} |\n", workload.name, name_of(workload.dtype),
               stridewise::to_string(workload.layout.sizes), percent(traffic.loads),
               percent(traffic.stores),
               traffic.shared_requests == 0 ? "-" : std::to_string(traffic.bank_conflicts));
  }
}
