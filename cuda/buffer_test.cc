// Memory that runs out, and memory that is huge but barely touched.
#include "cuda/buffer.h"

#include <gtest/gtest.h>

#include "cuda/backend.h"
#include "cuda/emulator/emulator.h"

namespace stridewise::cuda {
namespace {

constexpr int64_t kCapacity = 1000;

class OutOfMemory : public testing::Test {
 protected:
  OutOfMemory() { device->fill(tensor, Element::of(1.5F)); }

  void expect_whole() const {
    ASSERT_EQ(tensor.storage->size(), 900);
    std::vector<float> values(tensor.numel());
    tensor.storage->download(0, std::as_writable_bytes(std::span(values)));
    EXPECT_EQ(values, std::vector(values.size(), 1.5F));
  }

  std::shared_ptr<optimized::Device> device =
      make_device(std::make_shared<Emulator>(EmulatorOptions{.capacity = kCapacity}));
  Tensor tensor = optimized::allocate(*device, DType::Float32, row_major({15, 15}));
};

TEST_F(OutOfMemory, IsAnErrorThatPasses) {
  EXPECT_THROW(device->allocate(101), std::bad_alloc);
  EXPECT_THROW(device->allocate(INT64_MAX), std::bad_alloc);
  expect_whole();
  tensor = {};
  EXPECT_EQ(device->allocate(kCapacity)->size(), kCapacity);
}

TEST_F(OutOfMemory, LeavesAStorageThatCouldNotGrow) {
  EXPECT_THROW(tensor.storage->grow(901), std::bad_alloc);
  expect_whole();
}

TEST_F(OutOfMemory, LeavesTheDestinationOfAFillThatNeedsScratch) {
  EXPECT_THROW(device->fill_random(tensor.with({{15, 15}, {1, 15}}), {}), std::bad_alloc);
  expect_whole();
}

TEST_F(OutOfMemory, LeavesTheDestinationOfAPadThatNeedsItsTable) {
  Rows rows{std::vector<int64_t>(16, 1)};
  rows.offsets[0] = 0;
  const Jagged from{optimized::allocate(*device, DType::Float32, row_major({1})),
                    std::make_shared<Rows>(rows)};
  EXPECT_THROW(device->pad(tensor, from, {}), std::bad_alloc);
  expect_whole();
}

TEST(Buffer, GrowsAHugeStorageWithoutTouchingIt) {
  constexpr int64_t kSize = int64_t{200} << 30;  // More than the host has.
  Buffer buffer(std::make_shared<Emulator>(), kSize);
  std::array bytes{std::byte{42}};
  buffer.upload(kSize - 1, bytes);
  buffer.grow(kSize + 1);
  bytes = {};
  buffer.download(kSize - 1, bytes);
  EXPECT_EQ(bytes[0], std::byte{42});
}

TEST(Buffer, RefusesATransferPastItsEnd) {
  Buffer buffer(std::make_shared<Emulator>(), 4);
  std::array<std::byte, 2> bytes{};
  EXPECT_THROW(buffer.upload(3, bytes), std::out_of_range);
  EXPECT_THROW(buffer.download(-1, bytes), std::out_of_range);
}

}  // namespace
}  // namespace stridewise::cuda
