// Times the workloads on a GPU, beside a device-to-device copy, and prints one JSON line for each.
// reports/gpu/against_torch.py reads those. The arguments are sizes in MiB.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "cuda/backend.h"
#include "cuda/buffer.h"
#include "cuda/gpu/gpu.h"
#include "cuda/measure/workloads.h"

namespace stridewise::cuda {
namespace {

constexpr int kRounds = 7;
constexpr int kCallsPerRound = 10;

// The seconds of one call, in each round after one that warms up.
std::vector<double> samples_of(Gpu& gpu, const std::function<void()>& call) {
  std::array<double, kRounds + 1> rounds{};
  for (double& seconds : rounds) {
    seconds = gpu.time([&] {
      for (int i = 0; i < kCallsPerRound; ++i) call();
    }) / kCallsPerRound;
  }
  return {rounds.begin() + 1, rounds.end()};
}

std::vector<int64_t> listed(const Dims& dims) { return {dims.begin(), dims.end()}; }

void time_workload(const std::shared_ptr<Gpu>& gpu, const Workload& workload, int64_t mebibytes) {
  const auto device = make_device(gpu);
  const Trial trial = prepare(workload, *device);
  trial.run();
  verify(workload, trial.output);
  const int64_t written = trial.output.storage->size();
  const int64_t bytes = (trial.bytes_read + written) / 2;
  const Buffer to(gpu, bytes);
  const Buffer from(gpu, bytes);
  const nlohmann::json line{
      {"gpu", gpu->name()},
      {"version", STRIDEWISE_VERSION},
      {"name", workload.name},
      {"work", name_of(workload.work)},
      {"dtype", name_of(workload.dtype)},
      {"sizes", listed(workload.layout.sizes)},
      {"strides", listed(workload.layout.strides)},
      {"lengths", workload.lengths},
      {"mebibytes", mebibytes},
      {"bytes_read", trial.bytes_read},
      {"bytes_written", written},
      {"calls", kCallsPerRound},
      {"samples", samples_of(*gpu, trial.run)},
      {"copy_samples", samples_of(*gpu, [&] { gpu->copy(to.address(), from.address(), bytes); })}};
  fmt::print("{}\n", line.dump());
  std::fflush(stdout);
}

int64_t parse_size(const char* text) {
  char* end = nullptr;
  const uint64_t mebibytes = std::strtoull(text, &end, 10);
  if (*end != '\0' || !std::has_single_bit(mebibytes) || mebibytes > 4096) {
    throw std::invalid_argument(fmt::format("{} is not a power of two from 1 to 4096", text));
  }
  return static_cast<int64_t>(mebibytes);
}

}  // namespace
}  // namespace stridewise::cuda

int main(int argc, char** argv) try {
  using namespace stridewise::cuda;
  if (argc < 2) throw std::invalid_argument("give one or more sizes in MiB");
  std::vector<int64_t> sizes;
  std::transform(argv + 1, argv + argc, std::back_inserter(sizes), parse_size);
  const auto gpu = open_gpu();
  for (const int64_t mebibytes : sizes) {
    for (const Workload& workload : workloads(mebibytes << 20)) {
      time_workload(gpu, workload, mebibytes);
    }
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "stridewise-cuda-timing: {}\n", error.what());
  return 2;
}
