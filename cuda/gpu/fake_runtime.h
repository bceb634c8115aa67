// The calls of the CUDA runtime that gpu.cc makes, on the emulator. Its stream runs nothing until
// the host waits, which is the latest that a real one may, so a missing wait gives wrong data.
#pragma once

#include <cuda_runtime_api.h>

#include <deque>
#include <mutex>

#include "cuda/emulator/emulator.h"

namespace stridewise::cuda {

struct FakeRuntime {
  static FakeRuntime& instance();
  // Drops all state. No `Gpu` may be open.
  static FakeRuntime& reset(const EmulatorOptions& options = {});

  explicit FakeRuntime(const EmulatorOptions& options) : emulator(options) {}

  int driver_version = CUDART_VERSION;
  int devices = 1;
  int major_version = 9;
  cudaError_t launch_status = cudaSuccess;

  int waits = 0;      // Those that found work to do.
  int resources = 0;  // Allocations, streams, events and pools that are alive.

  Emulator emulator;
  std::mutex mutex;
  std::deque<std::function<void()>> stream;
  int64_t finished = 0;  // How much has left the stream.
  cudaError_t stream_status = cudaSuccess;
};

}  // namespace stridewise::cuda
