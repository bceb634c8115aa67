// The emulator against kernels that are wrong on purpose, and against counts worked by hand.
#include "cuda/emulator/emulator.h"

#include <gmock/gmock.h>

#include <numeric>
#include <set>
#include <thread>

#include "cuda/kernels/indexer.h"

namespace stridewise::cuda {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array kOrders{Order::Forward, Order::Reversed, Order::Shuffled};
constexpr int kCount = 64;

// A kernel whose body is any function of the thread, and of a shared array if it takes one.
template <class Body>
struct Plain {
  static constexpr int kThreads = kCount;
  Body body;
  void run(EmulatedThread& thread) const { body(thread); }
};

using Scratch = SharedArray<uint32_t, kCount * kWarpSize>;

template <class Body>
struct WithShared {
  static constexpr int kThreads = kCount;
  using Shared = Scratch;
  Body body;
  void run(EmulatedThread& thread, Shared& shared) const { body(thread, shared); }
};

// An emulator with an array that holds 0, 1, 2 and so on.
struct Bench {
  explicit Bench(const EmulatorOptions& options = {}) : emulator(options) {
    std::vector<uint32_t> values(kCount);
    std::iota(values.begin(), values.end(), 0);
    emulator.upload(array.base, std::as_bytes(std::span(values)));
  }

  template <class Body>
  void run(Body body, Grid grid = {1, kCount}) {
    if constexpr (std::is_invocable_v<Body, EmulatedThread&>) {
      emulator.run(Plain<Body>{body}, grid);
    } else {
      emulator.run(WithShared<Body>{body}, grid);
    }
  }

  template <class Body>
  void expect_fault(const char* words, Body body) {
    EXPECT_THAT([&] { run(body); }, ThrowsMessage<Fault>(HasSubstr(words)));
  }

  uint32_t at(int index) {
    uint32_t value = 0;
    emulator.download(std::as_writable_bytes(std::span(&value, 1)), array.address(index));
    return value;
  }

  Emulator emulator;
  Global<uint32_t> array{emulator.allocate(kCount * sizeof(uint32_t))};
};

auto reversal(Global<uint32_t> array, bool has_barrier) {
  return [=](EmulatedThread& thread, Scratch& shared) {
    shared.store(thread, thread.index, array.load(thread, thread.index, true), true);
    if (has_barrier) thread.barrier();
    array.store(thread, thread.index, shared.load(thread, kCount - 1 - thread.index), true);
  };
}

TEST(Emulator, CatchesARemovedBarrierInEveryOrder) {
  for (const Order order : kOrders) {
    Bench bench({.order = order});
    bench.run(reversal(bench.array, true));
    EXPECT_EQ(bench.at(0), kCount - 1);
    EXPECT_EQ(bench.at(kCount - 1), 0);
    bench.expect_fault("barrier", reversal(bench.array, false));
    bench.run(reversal(bench.array, true));
  }
}

// Forward order alone would give these two the right result.
TEST(Emulator, CatchesARaceThatTheOrderHides) {
  Bench bench({.order = Order::Forward});
  bench.expect_fault("reads what another thread wrote",
                     [](EmulatedThread& thread, Scratch& shared) {
                       shared.store(thread, thread.index, 1U, true);
                       shared.load(thread, thread.index - 1, thread.index > 0);
                     });
  bench.expect_fault("overwrites", [](EmulatedThread& thread, Scratch& shared) {
    shared.store(thread, thread.index, 1U, true);
    thread.barrier();
    shared.load(thread, thread.index + 1, thread.index + 1 < kCount);
    shared.store(thread, thread.index, 2U, true);
  });
}

TEST(Emulator, CatchesABarrierThatSomeThreadsSkip) {
  Bench().expect_fault("others never reach", [](EmulatedThread& thread, Scratch&) {
    if (thread.index < 5) thread.barrier();
  });
}

TEST(Emulator, CatchesATailOverrun) {
  Bench bench;
  const auto shifted = [array = bench.array](int by, bool guarded) {
    return [=](EmulatedThread& thread) {
      array.store(thread, thread.index + by, 7, !guarded || thread.index + by < kCount);
    };
  };
  bench.run(shifted(1, true));
  bench.expect_fault("thread 63 of block 0: a 4-byte store is outside", shifted(1, false));
  bench.expect_fault("thread 0 of block 0: a 4-byte store is outside", shifted(-1, false));
  bench.expect_fault("outside its shared array", [](EmulatedThread& thread, Scratch& shared) {
    shared.store(thread, (thread.index + 1) * kWarpSize, 1U, true);
  });
}

TEST(Emulator, CatchesAMisalignedVectorLoad) {
  Bench bench({.order = Order::Forward});
  const auto vector_load = [&](int first) {
    return [from = Global<Word16>{bench.array.address(first)}](EmulatedThread& thread) {
      from.load(thread, thread.index, thread.index < 8);
    };
  };
  bench.run(vector_load(4));
  bench.expect_fault("16-byte load at byte 8 is misaligned", vector_load(2));
}

TEST(Emulator, CatchesAUseAfterRelease) {
  Bench bench;
  bench.emulator.release(bench.array.base);
  bench.emulator.allocate(kCount * sizeof(uint32_t));
  bench.expect_fault("outside", [&](EmulatedThread& thread) { bench.array.load(thread, 0, true); });
}

TEST(Emulator, RefusesAGridThatCudaWould) {
  Bench bench;
  EXPECT_THROW(bench.run([](EmulatedThread&) {}, {0, 1}), Fault);
  EXPECT_THROW(bench.run([](EmulatedThread&) {}, {1, kCount + 1}), Fault);
}

TEST(Emulator, TakesTheThreeOrdersInTurn) {
  Bench bench;
  std::vector<std::vector<int>> orders(3);
  for (std::vector<int>& order : orders) {
    bench.run(
        [&](EmulatedThread& thread) { order.push_back(thread.block * kCount + thread.index); },
        {2, kCount});
  }
  EXPECT_TRUE(std::ranges::is_sorted(orders[0]));
  EXPECT_TRUE(std::ranges::is_sorted(orders[1], std::greater()));
  EXPECT_EQ(std::set(orders.begin(), orders.end()).size(), 3);
  EXPECT_TRUE(std::ranges::is_permutation(orders[2], orders[0]));
}

TEST(Emulator, CountsSectorsByWarpRequest) {
  Traffic traffic;
  Bench bench({.traffic = &traffic});
  bench.run(
      [&](EmulatedThread& thread) {
        bench.array.load(thread, 2 * thread.index, true);      // 128 bytes in 8 sectors.
        bench.array.load(thread, 0, true);                     // 4 in 1.
        bench.array.store(thread, thread.index + 1, 0, true);  // 128 in 5.
      },
      {1, kWarpSize});
  EXPECT_EQ(traffic.loads.bytes, 132);
  EXPECT_EQ(traffic.loads.sectors, 9);
  EXPECT_DOUBLE_EQ(traffic.stores.efficiency(), 0.8);
}

TEST(Emulator, CountsBankConflicts) {
  const auto conflicts = [](auto word, int stride) {
    Traffic traffic;
    Bench({.traffic = &traffic})
        .run([=](EmulatedThread& thread,
                 Scratch& shared) { shared.store(thread, thread.index * stride, word, true); },
             {1, kWarpSize});
    return traffic.bank_conflicts;
  };
  EXPECT_EQ(conflicts(uint32_t{}, 32), 31);
  EXPECT_EQ(conflicts(uint32_t{}, 33), 0);
  EXPECT_EQ(conflicts(uint32_t{}, 2), 1);
  EXPECT_EQ(conflicts(std::uint8_t{}, 1), 0);
  EXPECT_EQ(conflicts(Word16{}, 1), 0);
  EXPECT_EQ(conflicts(Word16{}, 8), 4 * 7);
}

TEST(Emulator, RunsOnSeveralThreadsAtOnce) {
  Emulator emulator;
  const auto work = [&] {
    const Global<uint32_t> array{emulator.allocate(kCount * sizeof(uint32_t))};
    const auto body = reversal(array, true);
    for (int i = 0; i < 200; ++i)
      emulator.run(WithShared<std::remove_const_t<decltype(body)>>{body}, {1, kCount});
    emulator.release(array.base);
  };
  std::thread other(work);
  EXPECT_NO_THROW(work());
  other.join();
}

TEST(Divider, AgreesWithDivisionAtTheEdgesOfBothWidths) {
  const auto check = []<class Index>(Index largest) {
    std::vector<Index> edges{1, 2, 3, 5, 7, 641, largest - 1, largest};
    for (Index power = 4; power < largest; power *= 2) {
      edges.insert(edges.end(), {power - 1, power, power + 1});
    }
    for (const Index divisor : edges) {
      for (const Index edge : edges) {
        for (const Index number :
             {edge, edge / divisor * divisor, (edge / divisor * divisor - 1) & largest}) {
          Index quotient = number;
          ASSERT_EQ(Divider(divisor).divide(quotient), number % divisor);
          ASSERT_EQ(quotient, number / divisor);
        }
      }
    }
  };
  check(uint32_t{INT32_MAX});
  check(uint64_t{INT64_MAX});
}

}  // namespace
}  // namespace stridewise::cuda
