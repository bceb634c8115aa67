// Every call of the CUDA device against the CPU's. With STRIDEWISE_TEST_ON_GPU set, on a real GPU.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <numeric>
#include <set>

#include "cuda/backend.h"
#include "cuda/emulator/emulator.h"
#include "cuda/gpu/gpu.h"
#include "cuda/kernels/all.h"
#include "cuda/measure/compare.h"
#include "cuda/test_maker.h"
#include "optimized/cpu/device.h"
#include "spec/rule.h"

namespace stridewise::cuda {
namespace {

using optimized::Device;

constexpr std::array kOneOfEachWidth{DType::UInt8, DType::Int16, DType::Int32, DType::Int64,
                                     DType::Complex128};

// Remembers which kernels ran.
class WatchedEmulator : public Emulator {
 public:
  void launch(std::size_t kernel, const void* parameters, Grid grid) override {
    launched.insert(kernel);
    Emulator::launch(kernel, parameters, grid);
  }

  std::set<std::size_t> launched;
};

template <class Generator>
auto draw(Generator generator) {
  return *rc::gen::resize(rc::kNominalSize, std::move(generator));
}
int64_t draw(int64_t low, int64_t high) { return draw(rc::gen::inRange(low, high + 1)); }
int64_t one_of(const Dims& choices) { return choices[draw(0, std::ssize(choices) - 1)]; }
DType any_width() { return kOneOfEachWidth[draw(0, std::ssize(kOneOfEachWidth) - 1)]; }
DType any_dtype() { return kDTypes[draw(0, std::ssize(kDTypes) - 1)]; }

Dims draw_sizes(int64_t most) {
  Dims sizes(draw(0, 6));
  for (int64_t& size : sizes) {
    size = std::min(most, one_of({draw(1, 5), draw(1, 5), 4, 8, 16, draw(0, 70), draw(1, 700)}));
    most /= std::max<int64_t>(size, 1);
  }
  return sizes;
}

struct Batch {
  DType dtype = any_width();
  Dims row = std::vector<Dims>{{}, {}, {}, {1}, {3}, {4}, {32}, {2, 3}, {0}}[draw(0, 8)];
  int64_t size = draw(0, numel(row) > 4 ? 20 : 300);
  int64_t usual = one_of({1, 7, 40});
  int64_t longest = one_of({usual, usual, size < 50 ? 700 : 100});
  bool holes = draw(0, 3) == 0;

  Jagged make(Maker& maker) const { return maker.jagged(dtype, size, usual, longest, row, holes); }
  Dims padded(int64_t length) const {
    Dims sizes{size, length};
    sizes.insert(sizes.end(), row.begin(), row.end());
    return sizes;
  }
};

class CudaDevice : public testing::Test {
 protected:
  using Call = std::function<Tensor(Maker&)>;

  // `call` makes its operands, and returns the destination. The whole of that storage is compared.
  bool agrees(uint64_t seed, const Call& call, bool normal = false) {
    Maker on_cpu{*cpu_, conformance::Rng(seed)};
    Maker on_cuda{*cuda_, conformance::Rng(seed)};
    return same_storage(call(on_cpu), call(on_cuda), normal);
  }

  void assert_agrees(const Call& call, bool normal = false) {
    RC_ASSERT(agrees(draw(rc::gen::noShrink(rc::gen::arbitrary<uint64_t>())), call, normal));
  }

  // `expect_launched` depends on what is drawn, so a run by hand is seeded too.
  static void SetUpTestSuite() { setenv("RC_PARAMS", "seed=1", /*overwrite=*/0); }

  // RapidCheck tries 100 cases a round.
  static void holds(int rounds, const std::function<void()>& property) {
    EXPECT_TRUE(rc::check([&] {
      for (int round = 0; round < rounds; ++round) property();
    }));
  }

  // The test has run each of these kernels.
  template <class... Kernel>
  void expect_launched(boost::mp11::mp_list<Kernel...>) {
    const auto expect = [&](std::size_t index, const char* name) {
      EXPECT_TRUE(on_gpu_ || emulator_->launched.contains(index)) << name;
    };
    (expect(kKernelIndex<Kernel>, typeid(Kernel).name()), ...);
  }

  Device& cuda() { return *cuda_; }

 private:
  bool on_gpu_ = std::getenv("STRIDEWISE_TEST_ON_GPU") != nullptr;
  std::shared_ptr<WatchedEmulator> emulator_ = std::make_shared<WatchedEmulator>();
  std::shared_ptr<Device> cpu_ = optimized::cpu::make_device();
  std::shared_ptr<Device> cuda_ =
      make_device(on_gpu_ ? std::shared_ptr<Machine>(open_gpu()) : emulator_);
};

TEST_F(CudaDevice, CopiesBetweenAnyLayouts) {
  holds(4, [&] {
    assert_agrees([dtype = any_width(), sizes = draw_sizes(3000)](Maker& maker) {
      const Tensor to = maker.place(dtype, maker.distinct(sizes));
      maker.device.copy(to, maker.place(dtype, maker.any(sizes)));
      return to;
    });
  });
  expect_launched(ForEachWord<Copy>{});
}

TEST_F(CudaDevice, TransposesAcrossTileSeams) {
  holds(1, [&] {
    const DType dtype = any_width();
    const int64_t step = one_of({1, 4});
    const int64_t longest = (element_size(dtype) <= 2 ? 200 : 70) / step;
    const Dims sizes{draw(1, 2), step * draw(2, longest), step * draw(2, longest)};
    assert_agrees([&](Maker& maker) { return maker.permuted_copy(dtype, sizes, {0, 2, 1}); });
  });
  // Packets need both offsets aligned, which few of the cases above have.
  for (uint64_t seed = 0; seed < 6; ++seed) {
    for (const DType dtype : {DType::UInt8, DType::Int16}) {
      EXPECT_TRUE(agrees(
          seed, [&](Maker& maker) { return maker.permuted_copy(dtype, {132, 136}, {1, 0}); }));
    }
  }
  expect_launched(ForEachPacket<Transpose>{});
}

TEST_F(CudaDevice, PermutesManyShortDimensions) {
  holds(1, [&] {
    Dims sizes(draw(4, 11));
    for (int64_t& size : sizes) size = sizes.size() > 6 ? 2 : draw(3, 5);
    assert_agrees([&, dtype = any_width()](Maker& maker) {
      Dims order(sizes.size());
      std::iota(order.begin(), order.end(), 0);
      maker.rng.shuffle(order);
      return maker.permuted_copy(dtype, sizes, order);
    });
  });
}

TEST_F(CudaDevice, MovesChannelsBothWays) {
  holds(2, [&] {
    const int64_t channels = one_of({2, 3, 4, draw(5, 17)});
    const int64_t pixels = one_of({1, 4}) * draw(16, 1400 / channels);
    const Dims sizes = draw(0, 1) == 0 ? Dims{2, channels, pixels} : Dims{2, pixels, channels};
    assert_agrees([&, dtype = any_width()](Maker& maker) {
      return maker.permuted_copy(dtype, sizes, {0, 2, 1});
    });
  });
  expect_launched(ForEachPacket<Channels>{});
}

TEST_F(CudaDevice, SplitsALongRunWithRaggedEnds) {
  for (const int64_t skipped : {0, 1, 3}) {
    const auto run = [&](Maker& maker) {
      return maker.place(DType::Int32, row_major({70010})).with({{70001}, {1}, skipped});
    };
    EXPECT_TRUE(agrees(skipped, [&](Maker& maker) {
      const Tensor to = run(maker);
      maker.device.copy(to, run(maker));
      maker.device.fill(to.with({{66003}, {1}, skipped + 2}), maker.element(to.dtype));
      return to;
    }));
  }
}

TEST_F(CudaDevice, FillsAnyLayout) {
  holds(2, [&] {
    assert_agrees([dtype = any_width(), sizes = draw_sizes(3000)](Maker& maker) {
      const Tensor to = maker.place(dtype, maker.any(sizes));
      maker.device.fill(to, maker.element(dtype));
      return to;
    });
  });
  expect_launched(ForEachWord<Fill>{});
}

TEST_F(CudaDevice, ConvertsEveryPairOfDtypes) {
  uint64_t seed = 0;
  for (const DType to_dtype : kDTypes) {
    for (const DType from_dtype : kDTypes) {
      EXPECT_TRUE(agrees(++seed,
                         [&](Maker& maker) {
                           maker.plain_numbers = true;
                           const Tensor to = maker.place(to_dtype, maker.distinct({9, 61}));
                           maker.device.copy(to, maker.place(from_dtype, maker.any(to.sizes())));
                           return to;
                         }))
          << name_of(from_dtype) << " to " << name_of(to_dtype);
    }
  }
}

TEST_F(CudaDevice, NegatesAndAddsInPlace) {
  holds(1, [&] {
    assert_agrees([dtype = any_dtype(), sizes = draw_sizes(1500)](Maker& maker) {
      maker.plain_numbers = true;
      const Tensor to = maker.place(dtype, maker.distinct(sizes));
      if (dtype != DType::Bool) maker.device.neg(to, maker.place(dtype, maker.any(sizes)));
      maker.device.add(to, to, maker.place(dtype, maker.any(sizes)));
      return to;
    });
  });
}

TEST_F(CudaDevice, DrawsTheSameRandomBits) {
  holds(3, [&] {
    const DType dtype = any_dtype();
    RandomFill fill{
        static_cast<Distribution>(draw(dtype < DType::Float16 ? 2 : 0, is_complex(dtype) ? 1 : 2))};
    fill.seed = draw(rc::gen::arbitrary<uint64_t>());
    fill.low = one_of({0, -50});
    fill.range = one_of({2, 100, (1 << 20) + 1, int64_t{3} << 60});
    assert_agrees(
        [&, sizes = draw_sizes(1500)](Maker& maker) {
          const Tensor to = maker.place(dtype, maker.dense(sizes));
          maker.device.fill_random(to, fill);
          return to;
        },
        fill.distribution == Distribution::Normal);
  });
  expect_launched(ForEachPrecision<Distribution::Uniform>{});
  expect_launched(ForEachPrecision<Distribution::Normal>{});
  expect_launched(ForEachPrecision<Distribution::Integer>{});
}

TEST_F(CudaDevice, PadsJagged) {
  holds(3, [&] {
    const Batch batch;
    const int64_t length = one_of({batch.longest, batch.longest + 3, draw(0, batch.longest)});
    assert_agrees([&](Maker& maker) {
      const Jagged from = batch.make(maker);
      const Tensor to = maker.place(batch.dtype, row_major(batch.padded(length)));
      maker.device.pad(to, from, maker.element(batch.dtype));
      return to;
    });
  });
  expect_launched(ForEachWord<PadRows>{});
  expect_launched(ForEachWord<ShortRows>{});
}

TEST_F(CudaDevice, PadsStrided) {
  holds(2, [&] {
    assert_agrees([batch = Batch(), ragged_twice = draw(0, 1) == 1](Maker& maker) {
      const Jagged model = batch.make(maker);
      auto components = std::make_shared<Components>(model.values.rank());
      for (int64_t i = 0; i < batch.size; ++i) {
        Layout layout = model.component(i).layout;
        if (ragged_twice) layout.sizes.back() = maker.rng.between(0, layout.sizes.back());
        components->push_back(layout);
      }
      const Tensor to = maker.place(batch.dtype, row_major(batch.padded(batch.longest)));
      maker.device.pad(to, StridedNested{batch.dtype, components, model.values.storage},
                       maker.element(batch.dtype));
      return to;
    });
  });
  expect_launched(ForEachWord<PadComponents>{});
}

TEST_F(CudaDevice, Unpads) {
  holds(2, [&] {
    assert_agrees([batch = Batch()](Maker& maker) {
      const Jagged to = maker.packed_like(batch.make(maker));
      const Layout padded = maker.mostly_row_major(batch.padded(batch.longest));
      maker.device.unpad(to, maker.place(batch.dtype, padded));
      return to.values;
    });
  });
  expect_launched(ForEachWord<ShortRows>{});
}

TEST_F(CudaDevice, Packs) {
  holds(1, [&] {
    assert_agrees([batch = Batch()](Maker& maker) {
      const Jagged from = batch.make(maker);
      const Jagged to = maker.packed_like(from);
      maker.device.pack(to, from);
      return to.values;
    });
  });
  expect_launched(ForEachWord<GatherRows>{});
}

// On a GPU the upload is longer than its ring of pinned memory, and the source is freed at once.
TEST_F(CudaDevice, KeepsALongUploadWhenItGrows) {
  std::vector<std::byte> bytes(40'000'003);
  for (std::size_t i = 0; i < bytes.size(); i += 4093) bytes[i] = std::byte(i / 4093 % 255 + 1);
  const StoragePtr storage = cuda().allocate(std::ssize(bytes));
  storage->upload(0, std::vector(bytes));
  storage->grow(std::ssize(bytes) + 100);
  std::vector<std::byte> kept(bytes.size());
  storage->download(0, kept);
  EXPECT_TRUE(std::memcmp(kept.data(), bytes.data(), bytes.size()) == 0);
}

TEST_F(CudaDevice, IndexesPast32Bits) {
  const Tensor spread =
      optimized::allocate(cuda(), DType::UInt8, {{2, 2}, {(int64_t{1} << 32) + 1, 3}});
  cuda().fill(spread, to_element(int64_t{7}, DType::UInt8));
  cuda().fill(spread.with({{}, {}, spread.storage->size() - 1}),
              to_element(int64_t{9}, DType::UInt8));
  const Tensor packed = optimized::allocate(cuda(), DType::UInt8, row_major({2, 2}));
  cuda().copy(packed, spread);
  std::array<std::uint8_t, 4> values{};
  packed.storage->download(0, std::as_writable_bytes(std::span(values)));
  EXPECT_EQ(values, (std::array<std::uint8_t, 4>{7, 7, 7, 9}));
}

TEST_F(CudaDevice, HasNoMersenneTwister) {
  const Tensor to = optimized::allocate(cuda(), DType::Float32, row_major({3}));
  EXPECT_THROW(cuda().fill_random(to, {.generator = Generator::Mt19937}), Unsupported);
}

}  // namespace
}  // namespace stridewise::cuda
