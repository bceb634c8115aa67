// Ops that need a buffer keep to `largest_buffer`, and give what they would without that limit.
#include "optimized/copies/elementwise.h"
#include "optimized/cpu/testing.h"
#include "optimized/nested/packing.h"

namespace stridewise::optimized::cpu {
namespace {

constexpr int64_t kMiB = 1 << 20;

class Buffers : public DeviceTest {
 protected:
  // Freed blocks are kept, so the pool shows every large one that `op` took beside its result.
  template <class Op>
  void check(const Op& op) {
    set_thresholds({.buffer = INT64_MAX});
    const Snapshot wanted = snapshot(op().storage);
    set_thresholds({.buffer = 64 << 10});
    release_kept_memory();
    const Tensor result = op();
    EXPECT_EQ(kept_bytes(), 0);
    EXPECT_TRUE(holds(result.storage, wanted));
  }
};

TEST_P(Buffers, AddingMixedDtypes) {
  const Dims sizes{3, 301, 257};
  const Tensor bytes = place(DType::UInt8, draw_layout(sizes, Strides::Distinct));
  const Tensor plane = place(DType::Int8, row_major({301, 257}));
  const Tensor words = place(DType::Int32, row_major({3, 1, 257}));
  check([&] { return add(*device, bytes, plane, nullptr); });
  check([&] { return add(*device, plane, words, nullptr); });
  check([&] {
    Tensor out = allocate(*device, DType::Int64, row_major(sizes));
    return add(*device, bytes, words, &out);
  });
}

TEST_P(Buffers, ASumInPiecesIsRefusedIfMemoryIsTooSmall) {
  const Tensor column = place(DType::Int8, row_major({4 * kMiB, 1}));
  const Tensor row = place(DType::UInt8, row_major({1, 4 * kMiB}));
  EXPECT_THROW(add(*device, column, row, nullptr), std::bad_alloc);
}

TEST_P(Buffers, ClosingHolesInTheSecondDimension) {
  const Rows rows{{1, 9, 9, 5000, 70000, 70100, 80000, 90000, kMiB / 8},
                  {{3, 0, 4000, 60000, 0, 6000, 600, 6500}}};
  const Jagged holes{place(DType::Int16, row_major({5, kMiB / 8})), std::make_shared<Rows>(rows),
                     2};
  check([&] { return nested::pack(*device, holes).values; });
}

TEST_P(Buffers, CopyingWithinAStorage) {
  check([&] {
    Tensor pairs = allocate(*device, DType::Int32, row_major({kMiB / 8, 2}));
    auto* numbers = reinterpret_cast<std::int32_t*>(first_byte(pairs));
    std::iota(numbers, numbers + pairs.numel(), 0);
    device->copy(pairs.with({{kMiB / 8}, {2}, 0}), pairs.with({{kMiB / 8}, {2}, 1}));
    EXPECT_EQ(numbers[kMiB / 4 - 2], kMiB / 4 - 1);
    return pairs;
  });
}

INSTANTIATE_TEST_SUITE_P(Cpu, Buffers, testing::Values(std::tuple(simd_target(), false)));

}  // namespace
}  // namespace stridewise::optimized::cpu
