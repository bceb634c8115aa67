// Memory, threads and settings.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <deque>
#include <thread>

#include "optimized/cpu/testing.h"

namespace stridewise::optimized::cpu {
namespace {

constexpr int64_t kMiB = 1 << 20;

std::byte byte_at(const Storage& storage, int64_t position) {
  std::byte value{};
  storage.download(position, {&value, 1});
  return value;
}

// Transposes a matrix of its own addresses, and looks at a sample that crosses every row.
bool transposes(Device& device, int64_t rows, int64_t columns) {
  const Tensor from = allocate(device, DType::Int32, {{rows, columns}, {1, rows}});
  auto* numbers = reinterpret_cast<std::int32_t*>(host(from.storage).data());
  std::iota(numbers, numbers + rows * columns, 0);
  const Tensor to = allocate(device, DType::Int32, row_major({rows, columns}));
  device.copy(to, from);
  for (int64_t index = 0; index < rows * columns; index += 61) {
    if (element_at(to, index).as<std::int32_t>() != index % columns * rows + index / columns) {
      return false;
    }
  }
  return true;
}

TEST(HostStorage, KeepsItsContentsAsItGrows) {
  const std::byte mark{42};
  HostStorage storage(0);
  int64_t last = 0;
  for (const int64_t size : {int64_t{10}, int64_t{5000}, kMiB - 1, kMiB, 40 * kMiB}) {
    storage.grow(size);
    EXPECT_TRUE(last == 0 || byte_at(storage, last) == mark);
    last = size - 1;
    storage.upload(last, {&mark, 1});
  }
  EXPECT_THROW(storage.grow(INT64_MAX), std::bad_alloc);
  EXPECT_EQ(storage.size(), 40 * kMiB);
  EXPECT_THROW(byte_at(storage, 40 * kMiB), std::out_of_range);
}

TEST(HostStorage, CannotGrowWhilePinnedOrBorrowed) {
  HostStorage own(8);
  own.pin();
  EXPECT_FALSE(own.can_grow());
  EXPECT_THROW(own.grow(9), std::logic_error);
  own.unpin();
  EXPECT_TRUE(own.can_grow());

  const auto owner = std::make_shared<std::byte>();
  const HostStorage borrowed(owner.get(), 1, owner);
  EXPECT_FALSE(borrowed.can_grow());
  EXPECT_EQ(owner.use_count(), 2);
}

TEST(HostStorage, TouchesFewPagesOfAHugeSparseTensor) {
  const auto faults = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
  };
  const auto device = make_device();
  const auto before = faults();
  const Tensor tensor = allocate(*device, DType::UInt8, {{3}, {int64_t{1} << 32}});
  device->fill(tensor, Element::of<std::uint8_t>(7));
  tensor.storage->grow(tensor.storage->size() + 100 * kMiB);
  EXPECT_EQ(byte_at(*tensor.storage, int64_t{2} << 32), std::byte{7});
  EXPECT_LT(faults() - before, 1000);
}

TEST(HostStorage, RefusesToFillMoreThanTheMachineHas) {
  const auto device = make_device();
  EXPECT_THROW(device->fill(allocate(*device, DType::UInt8, row_major({int64_t{1} << 44})), {}),
               std::bad_alloc);
}

TEST(KeptMemory, IsReusedBoundedAndReleased) {
  release_kept_memory();
  const std::byte* first = Block(3 * kMiB).data();
  EXPECT_EQ(kept_bytes(), 3 * kMiB);
  EXPECT_EQ(Block(3 * kMiB - 100).data(), first);
  for (int64_t size = 20 * kMiB; size < 2 * kMaxKeptBytes; size += size / 2) {
    static_cast<void>(Block(size));
    EXPECT_LE(kept_bytes(), kMaxKeptBytes);
  }
  EXPECT_GT(kept_bytes(), kMaxKeptBytes / 2);
  release_kept_memory();
  EXPECT_EQ(kept_bytes(), 0);
}

TEST(KeptMemory, BlocksThatShareAHugePageLiveApart) {
  release_kept_memory();
  std::deque<HostStorage> storages;
  for (int index = 0; index < 60; ++index) {
    HostStorage& storage = storages.emplace_back(kMiB / 2 + index);
    std::fill_n(storage.data(), storage.size(), std::byte(index));
    if (index % 3 == 1) storage.grow(kMiB);
    if (index % 3 == 2) storages.pop_back();
    if (index % 7 == 0) release_kept_memory();
  }
  for (int index = 0; index < 40; ++index) {
    const std::byte* data = storages[index].data();
    EXPECT_EQ(std::count(data, data + kMiB / 2, std::byte(index + index / 2)), kMiB / 2);
  }
}

TEST(Threads, AnOutputPastTheRealThresholdsIsRight) {
  EXPECT_TRUE(transposes(*make_device(), Thresholds().streaming / 4 / 2000, 2003));
}

TEST(Threads, CallsMayComeFromSeveral) {
  const auto device = make_device();
  std::vector<std::thread> callers;
  for (int caller = 0; caller < 4; ++caller) {
    callers.emplace_back([&device, caller] {
      for (int round = 0; round < 10; ++round) EXPECT_TRUE(transposes(*device, 400 + caller, 300));
    });
  }
  for (std::thread& caller : callers) caller.join();
}

TEST(Threads, AForkedChildWorksAlone) {
  const auto device = make_device();
  ASSERT_TRUE(transposes(*device, 600, 500));
  const pid_t child = fork();
  if (child == 0) _exit(num_threads() == 1 && transposes(*device, 600, 500) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Settings, RefuseWhatCannotBe) {
  EXPECT_THROW(set_num_threads(0), std::invalid_argument);
  EXPECT_THROW(set_simd_target("mmx"), std::invalid_argument);
}

}  // namespace
}  // namespace stridewise::optimized::cpu
