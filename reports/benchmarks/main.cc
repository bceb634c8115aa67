// Times the CPU device. Benchmarks are named FAMILY/WORKLOAD/DTYPE/SIZE/MODE, or view/OP.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <charconv>
#include <cstring>

#include "optimized/cpu/device.h"
#include "optimized/cpu/effort.h"
#include "optimized/cpu/simd.h"
#include "optimized/cpu/storage.h"
#include "optimized/cpu/threads.h"
#include "reports/benchmarks/views.h"
#include "reports/benchmarks/workload.h"

namespace stridewise::benchmarks {
namespace {

namespace cpu = optimized::cpu;

struct Size {
  std::string_view name;
  int64_t bytes;
};
constexpr std::array kSizes{Size{"4KB", 4 << 10}, Size{"1MB", 1 << 20}, Size{"64MB", 64 << 20}};

// One workload at one dtype and size.
struct Row {
  std::string name;
  Workload workload;
  DType dtype;
  int64_t bytes;
};

struct Prepared {
  std::string name;
  Trial trial;
  Tensor output;

  int64_t bytes_written() const { return output.numel() * element_size(output.dtype); }
};

class Bench {
 public:
  explicit Bench(std::uint64_t seed) : seed_(seed) {}

  void existing(benchmark::State& state, const Row& row) {
    const Prepared& prepared = prepare(state, row);
    for ([[maybe_unused]] const auto iteration : state) prepared.trial.run(prepared.output);
  }

  void allocating(benchmark::State& state, const Row& row) {
    const Trial& trial = prepare(state, row).trial;
    const auto call = [&] { trial.run(optimized::allocate(*device_, row.dtype, trial.output)); };
    call();
    for ([[maybe_unused]] const auto iteration : state) call();
  }

  // The C library reading and writing as many bytes, on as many threads: memcpy of the mean of the
  // two, or memset if there is next to nothing to read.
  void memory(benchmark::State& state, const Row& row) {
    const Prepared& prepared = prepare(state, row);
    const bool copies = prepared.trial.bytes_read > prepared.bytes_written() / 8;
    const int64_t bytes = copies ? (prepared.trial.bytes_read + prepared.bytes_written()) / 2
                                 : prepared.bytes_written();
    const Tensor to = optimized::allocate(*device_, DType::UInt8, row_major({bytes}));
    const Tensor from = optimized::allocate(*device_, DType::UInt8, row_major({bytes}));
    device_->fill(to, {});
    device_->fill(from, {});
    const int threads = cpu::prepare_to_write(to, bytes).threads;
    std::byte* destination = cpu::host(to.storage).data();
    const std::byte* source = cpu::host(from.storage).data();
    for ([[maybe_unused]] const auto iteration : state) {
      cpu::parallel_for(threads, bytes, [&](int64_t begin, int64_t end) {
        copies ? std::memcpy(destination + begin, source + begin, end - begin)
               : std::memset(destination + begin, 0, end - begin);
      });
      benchmark::ClobberMemory();
    }
  }

 private:
  // The library enters each benchmark several times, so the latest row is kept.
  const Prepared& prepare(benchmark::State& state, const Row& row) {
    if (latest_.name != row.name) {
      latest_ = {};
      Rng rng(seed_);
      Trial trial =
          row.workload.prepare({*device_, row.dtype, row.bytes / element_size(row.dtype), rng});
      Tensor output = optimized::allocate(*device_, row.dtype, trial.output);
      // Reused memory may already hold the right answer.
      device_->fill(output, to_element(int64_t{113}, row.dtype));
      trial.run(output);
      verify(trial, output);
      latest_ = {row.name, std::move(trial), std::move(output)};
    }
    state.SetLabel(to_string(latest_.output.sizes()));
    state.counters["bytes_read"] = static_cast<double>(latest_.trial.bytes_read);
    state.counters["bytes_written"] = static_cast<double>(latest_.bytes_written());
    return latest_;
  }

  std::uint64_t seed_;
  std::shared_ptr<Device> device_ = cpu::make_device();
  Prepared latest_;
};

void add(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  const auto named = [name, body](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}", name, error.what()));
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), named)->Unit(benchmark::kMicrosecond)->UseRealTime();
}

void add_rows(Bench& bench, const Workload& workload) {
  for (const DType dtype : workload.dtypes) {
    for (const Size& size : kSizes) {
      const Row row{
          fmt::format("{}/{}/{}/{}", workload.family, workload.name, name_of(dtype), size.name),
          workload, dtype, size.bytes};
      add(row.name + "/existing", [&bench, row](auto& state) { bench.existing(state, row); });
      add(row.name + "/allocating", [&bench, row](auto& state) { bench.allocating(state, row); });
      add(row.name + "/memory", [&bench, row](auto& state) { bench.memory(state, row); });
    }
  }
}

void print_help() {
  fmt::print(
      "Times the CPU kernels, and stops at the first wrong result.\n"
      "  --seed=N  draws the shapes (default 0)\n"
      "OMP_NUM_THREADS and STRIDEWISE_SIMD choose the threads and the instruction set.\n\n");
  benchmark::PrintDefaultHelp();
}

// The library has taken its own options, which leaves only ours.
std::uint64_t read_seed(std::span<char*> arguments) {
  constexpr std::string_view kOption = "--seed=";
  std::uint64_t seed = 0;
  for (const std::string_view argument : arguments) {
    const char* end = argument.data() + argument.size();
    if (!argument.starts_with(kOption) ||
        std::from_chars(argument.data() + kOption.size(), end, seed) !=
            std::from_chars_result{end, {}}) {
      throw std::invalid_argument(fmt::format("cannot read \"{}\"; see --help", argument));
    }
  }
  return seed;
}

void run(std::span<char*> arguments) {
  const std::uint64_t seed = read_seed(arguments);
  Bench bench(seed);
  for (const auto list : {dense_workloads, random_workloads, nested_workloads}) {
    for (const Workload& workload : list()) add_rows(bench, workload);
  }
  for (const Op* op : all_ops()) {
    if (op->effect != Effect::View && op->effect != Effect::ViewOrCopy) continue;
    add(fmt::format("view/{}", op->name), [op](auto& state) { time_view(state, *op); });
  }
  benchmark::AddCustomContext("stridewise_version", STRIDEWISE_VERSION);
  benchmark::AddCustomContext("seed", std::to_string(seed));
  benchmark::AddCustomContext("threads", std::to_string(cpu::num_threads()));
  benchmark::AddCustomContext("simd", cpu::simd_target());
  if (benchmark::RunSpecifiedBenchmarks() == 0) throw std::invalid_argument("nothing was timed");
}

}  // namespace
}  // namespace stridewise::benchmarks

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments, stridewise::benchmarks::print_help);
  try {
    stridewise::benchmarks::run(std::span(arguments, count).subspan(1));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "stridewise-benchmarks: {}\n", error.what());
    return 1;
  }
}
