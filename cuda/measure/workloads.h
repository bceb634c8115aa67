// The calls whose traffic is counted on the emulator, and whose time is taken on a GPU.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cuda/emulator/traffic.h"
#include "optimized/device.h"

namespace stridewise::cuda {

enum class Work : std::uint8_t { Copy, Fill, Uniform, Normal, Integer, Pad, PadStrided, Unpad };

// Plain data, so that a peer can make the same call.
struct Workload {
  std::string name;
  Work work;
  DType dtype;
  // The source of a copy (to row-major), the destination of a fill, or the padded tensor.
  Layout layout;
  std::vector<int64_t> lengths;  // Of the components.
};

// Each has about `bytes` of output, or of padded tensor. That is a power of two, from 1 MiB.
std::vector<Workload> workloads(int64_t bytes);

struct Trial {
  Tensor output;
  int64_t bytes_read;  // With the gaps between elements.
  std::function<void()> run;
};

// The inputs are the same on every device.
Trial prepare(const Workload& workload, optimized::Device& device);

// Throws unless `output` is what the CPU device gives.
void verify(const Workload& workload, const Tensor& output);

// On the emulator, and verified.
Traffic count_traffic(const Workload& workload);

}  // namespace stridewise::cuda

template <>
inline constexpr std::array stridewise::kEnumNames<stridewise::cuda::Work>{
    "copy", "fill", "uniform", "normal", "integer", "pad", "pad-strided", "unpad"};
