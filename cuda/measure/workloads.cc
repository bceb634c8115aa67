#include "cuda/measure/workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "conformance/rng.h"
#include "cuda/backend.h"
#include "cuda/emulator/emulator.h"
#include "cuda/measure/compare.h"
#include "optimized/cpu/device.h"

namespace stridewise::cuda {
namespace {

using optimized::Device;

Layout permuted(const Dims& sizes, const Dims& order) {
  const Dims strides = row_major(sizes).strides;
  Layout layout{order, order};
  std::ranges::transform(order, layout.sizes.begin(), [&](int64_t dim) { return sizes[dim]; });
  std::ranges::transform(order, layout.strides.begin(), [&](int64_t dim) { return strides[dim]; });
  return layout;
}

// `rank` powers of two that are as near one another as can be.
Dims factors(int64_t count, int64_t rank) {
  Dims sizes(rank, 1);
  for (int64_t turn = 0; count > 1; count /= 2) sizes[rank - 1 - turn++ % rank] *= 2;
  return sizes;
}

// A batch of images of the usual sides, or of odd ones, whose planes are then unaligned.
Layout channels_last(int64_t count, int64_t channels, bool odd = false) {
  const int64_t side = (channels == 3 ? 224 : 56) + (odd ? 3 : 0);
  const int64_t each = side * side * channels;
  const int64_t batch = std::max<int64_t>((count + each / 2) / each, 1);
  return permuted({batch, side, side, channels}, {0, 3, 1, 2});
}

void add_copies(std::vector<Workload>& all, int64_t bytes) {
  const auto add = [&](std::string name, DType dtype, Layout layout) {
    all.push_back({std::move(name), Work::Copy, dtype, std::move(layout)});
  };
  for (const DType dtype : {DType::UInt8, DType::Float16, DType::Float32, DType::Float64}) {
    const Dims sizes = factors(bytes / element_size(dtype), 2);
    add("permute/transpose-pow2", dtype, permuted(sizes, {1, 0}));
    add("permute/transpose-odd", dtype, permuted({sizes[0] - 1, sizes[1] + 1}, {1, 0}));
  }
  for (const int64_t channels : {3, 64}) {
    for (const DType dtype : {DType::UInt8, DType::Float32}) {
      for (const bool odd : {false, true}) {
        const Layout nhwc = channels_last(bytes / element_size(dtype), channels, odd);
        const std::string suffix = fmt::format("c{}{}", channels, odd ? "-odd" : "");
        add("permute/nchw-to-nhwc-" + suffix, dtype, permuted(nhwc.sizes, {0, 2, 3, 1}));
        add("permute/nhwc-to-nchw-" + suffix, dtype, nhwc);
      }
    }
  }
  const int64_t count = bytes / element_size(DType::Float32);
  const Dims outer = factors(count / 64, 3);
  const Dims matrix = factors(count, 2);
  add("permute/rows-of-64", DType::Float32,
      permuted({outer[0], outer[1], outer[2], 64}, {0, 2, 1, 3}));
  add("permute/rank-6", DType::Float32, permuted(factors(count, 6), {5, 3, 1, 4, 2, 0}));
  add("copy/contiguous", DType::Float32, row_major({count}));
  add("copy/step-2", DType::Float32, {{count}, {2}});
  add("copy/row-broadcast", DType::Float32, {matrix, {0, 1}});
}

void add_fills(std::vector<Workload>& all, int64_t bytes) {
  for (const auto& [name, work] : {std::pair{"fill/full", Work::Fill},
                                   {"random/uniform", Work::Uniform},
                                   {"random/normal", Work::Normal},
                                   {"random/integer", Work::Integer}}) {
    for (const DType dtype : {DType::Float32, DType::BFloat16}) {
      const int64_t count = bytes / element_size(dtype);
      all.push_back({name, work, dtype, row_major({count})});
      all.push_back({fmt::format("{}-nhwc-c64", name), work, dtype, channels_last(count, 64)});
    }
  }
  const Layout three_channels = channels_last(bytes / element_size(DType::Float32), 3);
  all.push_back({"random/uniform-nhwc-c3", Work::Uniform, DType::Float32, three_channels});
}

void add_nested(std::vector<Workload>& all, int64_t bytes) {
  for (const auto& [width, longest] : {std::pair{1, 64}, {128, 32}}) {
    conformance::Rng rng(width);
    std::vector<int64_t> lengths(bytes / element_size(DType::Float32) / width / longest);
    for (int64_t& length : lengths) length = rng.between(1, longest);
    lengths[0] = longest;
    for (const Work work : {Work::Pad, Work::PadStrided, Work::Unpad}) {
      all.push_back({fmt::format("jagged/{}-width-{}", name_of(work), width), work, DType::Float32,
                     row_major({std::ssize(lengths), longest, width}), lengths});
    }
  }
}

// Every byte varies. Copies do not look at values, so any bits will do.
Tensor input(Device& device, DType dtype, const Layout& layout) {
  Tensor tensor = optimized::allocate(device, dtype, layout);
  const int64_t size = tensor.storage->size();
  std::vector<uint64_t> words(size / sizeof(uint64_t) + 1);
  std::ranges::generate(words, [rng = conformance::Rng(1)]() mutable { return rng.bits(); });
  tensor.storage->upload(0, std::as_bytes(std::span(words)).first(size));
  return tensor;
}

Trial prepare_nested(const Workload& workload, Device& device) {
  auto rows = std::make_shared<Rows>(Rows{{0}});
  std::partial_sum(workload.lengths.begin(), workload.lengths.end(),
                   std::back_inserter(rows->offsets));
  const Layout packed = row_major({rows->offsets.back(), workload.layout.sizes.back()});
  const Jagged jagged{input(device, workload.dtype, packed), rows};
  const int64_t read = jagged.values.storage->size();
  if (workload.work == Work::Unpad) {
    const Tensor from = input(device, workload.dtype, workload.layout);
    return {jagged.values, read, [=, &device] { device.unpad(jagged, from); }};
  }
  const Tensor to = optimized::allocate(device, workload.dtype, workload.layout);
  if (workload.work == Work::Pad) return {to, read, [=, &device] { device.pad(to, jagged, {}); }};
  auto components = std::make_shared<Components>(packed.rank());
  for (int64_t i = 0; i < jagged.batch(); ++i) components->push_back(jagged.component(i).layout);
  const StridedNested strided{workload.dtype, components, jagged.values.storage};
  return {to, read, [=, &device] { device.pad(to, strided, {}); }};
}

}  // namespace

std::vector<Workload> workloads(int64_t bytes) {
  std::vector<Workload> all;
  add_copies(all, bytes);
  add_fills(all, bytes);
  add_nested(all, bytes);
  return all;
}

Trial prepare(const Workload& workload, Device& device) {
  if (!workload.lengths.empty()) return prepare_nested(workload, device);
  if (workload.work == Work::Copy) {
    const Tensor from = input(device, workload.dtype, workload.layout);
    const Tensor to = optimized::allocate(device, workload.dtype, row_major(from.sizes()));
    return {to, from.storage->size(), [=, &device] { device.copy(to, from); }};
  }
  const Tensor to = optimized::allocate(device, workload.dtype, workload.layout);
  if (workload.work == Work::Fill) {
    return {to, 0, [to, value = to_element(1.5, to.dtype), &device] { device.fill(to, value); }};
  }
  RandomFill fill{.seed = 1, .range = 100};
  if (workload.work == Work::Normal) fill.distribution = Distribution::Normal;
  if (workload.work == Work::Integer) fill.distribution = Distribution::Integer;
  return {to, 0, [=, &device] { device.fill_random(to, fill); }};
}

void verify(const Workload& workload, const Tensor& output) {
  const auto cpu = optimized::cpu::make_device();
  const Trial expected = prepare(workload, *cpu);
  expected.run();
  if (!same_storage(expected.output, output, workload.work == Work::Normal)) {
    throw std::runtime_error(
        fmt::format("{} of {} differs from the CPU's", workload.name, name_of(workload.dtype)));
  }
}

Traffic count_traffic(const Workload& workload) {
  Traffic traffic;
  const auto device = make_device(std::make_shared<Emulator>(EmulatorOptions{.traffic = &traffic}));
  const Trial trial = prepare(workload, *device);
  trial.run();
  verify(workload, trial.output);
  return traffic;
}

}  // namespace stridewise::cuda
