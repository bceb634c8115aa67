// What the tests of the CPU device share.
#pragma once

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>
#include <numeric>
#include <vector>

#include "conformance/rng.h"
#include "optimized/cpu/device.h"
#include "optimized/cpu/effort.h"
#include "optimized/cpu/simd.h"
#include "optimized/cpu/storage.h"
#include "optimized/cpu/threads.h"

namespace stridewise::optimized::cpu {

using Snapshot = std::vector<std::byte>;

inline Snapshot snapshot(const StoragePtr& storage) {
  return {host(storage).data(), host(storage).data() + storage->size()};
}

// The addresses of a layout in row-major order.
inline std::vector<int64_t> addresses(const Layout& layout) {
  std::vector<int64_t> all(layout.numel());
  int64_t* address = all.data();
  int64_t known = all.empty() ? 0 : 1;
  if (known != 0) address[0] = layout.offset;
  for (int64_t dim = layout.rank() - 1; dim >= 0; --dim) {
    const int64_t stride = layout.strides[dim];
    const int64_t end = known * layout.sizes[dim];
    for (int64_t index = known; index < end; ++index)
      address[index] = address[index - known] + stride;
    known = end;
  }
  return all;
}

inline Element element_at(const Tensor& tensor, int64_t address) {
  const int64_t item = element_size(tensor.dtype);
  Element element;
  std::memcpy(element.bytes.data(), host(tensor.storage).data() + address * item, item);
  return element;
}

// Runs each test on every SIMD target, once as small calls go and once as large ones do: streamed,
// and split three ways.
class DeviceTest : public testing::TestWithParam<std::tuple<std::string, bool>> {
 public:
  static auto settings() {
    return testing::Combine(testing::ValuesIn(simd_targets()), testing::Bool());
  }
  static std::string name(const testing::TestParamInfo<ParamType>& info) {
    return std::get<0>(info.param) + (std::get<1>(info.param) ? "_as_large" : "");
  }

 protected:
  void SetUp() override {
    set_simd_target(std::get<0>(GetParam()));
    if (!std::get<1>(GetParam())) return;
    set_num_threads(3);
    set_thresholds({.share = 256, .streaming = 0, .buffer = 256});
  }

  void TearDown() override {
    set_simd_target(target_);
    set_num_threads(threads_);
    set_thresholds({});
  }

  // Random bytes that touch, on one side, pages that fault.
  StoragePtr fenced(int64_t size) {
    constexpr int64_t kPage = 64 << 10;
    const int64_t inner = (size / kPage + 1) * kPage;
    void* pages = mmap(nullptr, inner + 2 * kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    std::byte* data = static_cast<std::byte*>(pages) + kPage;
    mprotect(data, inner, PROT_READ | PROT_WRITE);
    if (!rng.one_in(3)) data += inner - size;
    std::uint64_t bits = rng.bits();
    for (int64_t done = 0; done < size; done += 8) {
      bits = conformance::mix(bits);
      std::memcpy(data + done, &bits, size - done < 8 ? size - done : 8);
    }
    const std::shared_ptr<void> owner(pages,
                                      [inner](void* start) { munmap(start, inner + 2 * kPage); });
    return std::make_shared<HostStorage>(data, size, owner);
  }

  // Sets the offset, so that the storage is tight at either end or has guard bytes there. Those
  // can leave the elements unaligned.
  Tensor place(DType dtype, Layout layout) {
    int64_t span = layout.empty() ? 0 : 1;
    layout.offset = rng.one_in(2) ? 0 : rng.below(70);
    span += layout.offset;
    for (int64_t dim = 0; dim < layout.rank() && !layout.empty(); ++dim) {
      const int64_t reach = layout.strides[dim] * (layout.sizes[dim] - 1);
      span += std::abs(reach);
      if (reach < 0) layout.offset -= reach;
    }
    const int64_t guard = rng.one_in(2) ? 0 : rng.below(130);
    return {dtype, std::move(layout), fenced(span * element_size(dtype) + guard)};
  }

  // A shape of up to about `most` elements, with lengths on both sides of vectors and tiles.
  Dims draw_sizes(int64_t most) {
    Dims sizes(rng.pick({0, 1, 2, 2, 2, 3, 3, 3, 4, 6, 9}));
    for (int64_t& size : sizes) {
      size = rng.between(1, std::min<int64_t>(most, rng.pick({4, 4, 4, 20, 70, 700, 5000})));
      if (rng.one_in(6)) size = std::bit_floor(static_cast<std::uint64_t>(size));
      if (rng.one_in(200)) size = 0;
      most /= std::max<int64_t>(size, 1);
    }
    rng.shuffle(sizes);
    return sizes;
  }

  enum class Strides : std::uint8_t { Dense, Distinct, Any };

  Layout draw_layout(const Dims& sizes, Strides kind) {
    Dims order(sizes.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (!rng.one_in(3)) rng.shuffle(order);
    if (rng.one_in(2)) kind = Strides::Dense;
    Layout layout{sizes, Dims(sizes.size())};
    int64_t stride = kind != Strides::Dense && rng.one_in(3) ? rng.between(2, 5) : 1;
    for (const int64_t dim : order) {
      layout.strides[dim] = kind == Strides::Any ? stride * rng.pick({1, 1, 1, -1, 0}) : stride;
      stride *= std::max<int64_t>(sizes[dim], 1);
      if (kind != Strides::Dense && rng.one_in(4)) stride += rng.below(9);
    }
    return layout;
  }

  static testing::AssertionResult holds(const StoragePtr& storage, const Snapshot& wanted) {
    const std::byte* data = host(storage).data();
    if (wanted.empty() || std::memcmp(data, wanted.data(), wanted.size()) == 0) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "byte " << std::mismatch(wanted.begin(), wanted.end(), data).second - data << " of "
           << wanted.size() << " is wrong";
  }

  // Copies element by element into a snapshot of the storage of `to`.
  static void copy_plainly(Snapshot& into, const Layout& to, const Tensor& from) {
    const int64_t item = element_size(from.dtype);
    const std::vector<int64_t> sources = addresses(from.layout);
    const int64_t* source = sources.data();
    const std::byte* data = host(from.storage).data();
    for (const int64_t address : addresses(to)) {
      std::memcpy(into.data() + address * item, data + *source++ * item, item);
    }
  }

  static void fill_plainly(Snapshot& into, const Tensor& to, const Element& value) {
    const int64_t item = element_size(to.dtype);
    for (const int64_t address : addresses(to.layout)) {
      std::memcpy(into.data() + address * item, &value, item);
    }
  }

  Element draw_element(DType dtype) { return element_at({dtype, {}, fenced(16)}, 0); }

  // One for each element size.
  static constexpr std::array kWidths{DType::UInt8, DType::Int16, DType::Int32, DType::Int64,
                                      DType::Complex128};

  std::shared_ptr<Device> device = make_device();
  conformance::Rng rng{static_cast<std::uint64_t>(testing::UnitTest::GetInstance()->random_seed()) *
                       (GTEST_FLAG_GET(shuffle) ? 1 : 0)};

 private:
  std::string target_ = simd_target();
  int threads_ = num_threads();
};

}  // namespace stridewise::optimized::cpu
