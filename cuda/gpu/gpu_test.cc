// The host code that only a real GPU runs, on a fake runtime.
#include "cuda/gpu/gpu.h"

#include <gmock/gmock.h>

#include <numeric>

#include "cuda/backend.h"
#include "cuda/gpu/fake_runtime.h"
#include "cuda/measure/workloads.h"

namespace stridewise::cuda {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

auto fails_with(const char* words) { return ThrowsMessage<std::runtime_error>(HasSubstr(words)); }

TEST(Gpu, SaysWhyThereIsNone) {
  FakeRuntime::reset().driver_version = 0;
  EXPECT_THAT(open_gpu, fails_with("no GPU: no NVIDIA driver"));
  FakeRuntime::reset().devices = 0;
  EXPECT_THAT(open_gpu, fails_with("no GPU: no device"));
  FakeRuntime::reset().major_version = 7;
  EXPECT_THAT(open_gpu, fails_with("need compute capability 8.0"));
}

TEST(Gpu, RunsEveryWorkloadWithoutWaitingAndFreesAll) {
  for (const Workload& workload : workloads(1 << 20)) {
    if (workload.dtype != DType::Float32) continue;
    const FakeRuntime& runtime = FakeRuntime::reset();
    {
      const auto device = make_device(open_gpu());
      const Trial trial = prepare(workload, *device);
      trial.run();
      EXPECT_EQ(runtime.waits, 0) << workload.name;
      verify(workload, trial.output);
    }
    EXPECT_EQ(runtime.resources, 0) << workload.name;
  }
}

TEST(Gpu, ReusesPinnedMemoryOnlyOnceItIsRead) {
  FakeRuntime::reset();
  constexpr int kPieces = 15;
  std::vector<uint64_t> piece(700'001);  // They go round the ring twice.
  const auto bytes = std::as_writable_bytes(std::span(piece));
  const StoragePtr storage = make_device(open_gpu())->allocate(kPieces * std::ssize(bytes));
  for (int i = 0; i < kPieces; ++i) {
    std::iota(piece.data(), piece.data() + piece.size(), i * piece.size());
    storage->upload(i * std::ssize(bytes), bytes);
  }
  for (int i = 0; i < kPieces; ++i) {
    storage->download(i * std::ssize(bytes), bytes);
    for (std::size_t at = 0; at < piece.size(); at += 1000) {
      ASSERT_EQ(piece[at], i * piece.size() + at);
    }
  }
}

TEST(Gpu, WaitsForReleasedMemoryBeforeItGivesUp) {
  FakeRuntime::reset({.capacity = 1000});
  const auto device = make_device(open_gpu());
  device->allocate(900);
  const StoragePtr kept = device->allocate(900);
  EXPECT_THROW(device->allocate(900), std::bad_alloc);
  EXPECT_THROW(device->allocate(INT64_MAX), std::bad_alloc);
  EXPECT_NO_THROW(device->allocate(100));
}

TEST(Gpu, ReportsALaunchThatFailsAndOneThatFaults) {
  FakeRuntime& runtime = FakeRuntime::reset();
  const auto device = make_device(open_gpu());
  const Tensor tensor = optimized::allocate(*device, DType::Int8, row_major({5}));
  runtime.launch_status = cudaErrorNoKernelImageForDevice;
  EXPECT_THAT([&] { device->fill(tensor, {}); }, fails_with("cudaLaunchKernel failed"));
  runtime.launch_status = cudaSuccess;
  device->fill(tensor.with(row_major({7})), {});
  EXPECT_THAT([&] { device->synchronize(); }, fails_with("cudaStreamSynchronize failed"));
  runtime.stream_status = cudaSuccess;
}

TEST(Gpu, TimesOnlyTheWorkItIsGiven) {
  FakeRuntime::reset();
  const auto gpu = open_gpu();
  const auto device = make_device(gpu);
  const Tensor tensor = optimized::allocate(*device, DType::Int8, row_major({5}));
  device->fill(tensor, {});
  EXPECT_DOUBLE_EQ(gpu->time([&] { device->fill(tensor, {}); }), 1e-3);
}

}  // namespace
}  // namespace stridewise::cuda
