#include "optimized/cpu/kernels/words.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "optimized/cpu/kernels/words.cc"
#include <hwy/foreach_target.h>

#include "optimized/cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::optimized::cpu::HWY_NAMESPACE {
namespace {

// Each word of Philox sits in the low half of a 64-bit lane, under bits that nothing reads. That
// costs half the lanes, but a round then needs no shuffles.
using Wide = hn::ScalableTag<std::uint64_t>;
using Words = hn::ScalableTag<std::uint32_t>;

constexpr int kRounds = 10;
using Keys = hn::Vec<Wide>[kRounds + 1][2];  // The last pair is zero.

struct Counters {
  hn::Vec<Wide> word[4];
};

#if STRIDEWISE_HAS_VECTORS

HWY_INLINE hn::Vec<Wide> multiply_low(hn::Vec<Wide> lanes, std::uint32_t factor) {
  return hn::MulEven(hn::BitCast(Words(), lanes), hn::Set(Words(), factor));
}

// The order of counters that `store_counters` can undo within 16-byte blocks.
HWY_INLINE hn::Vec<Wide> lane_order() {
  const auto index = hn::Iota(Wide(), 0);
  return hn::ShiftRight<1>(index) +
         hn::OddEven(hn::Set(Wide(), kLanes<Wide> / 2), hn::Zero(Wide()));
}

HWY_INLINE void store_counters(const Counters& counters, std::uint32_t* words) {
  const auto join = [&](int low) HWY_ATTR {
    return hn::BitCast(Wide(),
                       hn::OddEven(hn::BitCast(Words(), hn::ShiftLeft<32>(counters.word[low + 1])),
                                   hn::BitCast(Words(), counters.word[low])));
  };
  const auto first = join(0);
  const auto second = join(2);
  hn::StoreU(hn::BitCast(Words(), hn::InterleaveLower(Wide(), first, second)), Words(), words);
  hn::StoreU(hn::BitCast(Words(), hn::InterleaveUpper(Wide(), first, second)), Words(),
             words + kLanes<Words>);
}

#else

HWY_INLINE hn::Vec<Wide> multiply_low(hn::Vec<Wide> lanes, std::uint32_t factor) {
  return hn::Set(Wide(), (hn::GetLane(lanes) & 0xffffffffU) * factor);
}

HWY_INLINE hn::Vec<Wide> lane_order() { return hn::Zero(Wide()); }

HWY_INLINE void store_counters(const Counters& counters, std::uint32_t* words) {
  for (int index = 0; index < 4; ++index) {
    words[index] = static_cast<std::uint32_t>(hn::GetLane(counters.word[index]));
  }
}

#endif

// A round is a chain of dependent steps, so `kWays` vectors go through it side by side. Words 1 and
// 3 take the next round's key early, which shortens the chain.
template <int kWays>
HWY_INLINE void philox_vectors(std::uint32_t* words, const Keys& keys, std::uint64_t first) {
  constexpr std::uint32_t kFactors[] = {0xD2511F53, 0xCD9E8D57};
  Counters ways[kWays];
  STRIDEWISE_UNROLL
  for (int way = 0; way < kWays; ++way) {
    // The first round, whose words 2 and 3 are zero.
    const auto counter = hn::Set(Wide(), first + way * kLanes<Wide>) + lane_order();
    const auto product = multiply_low(counter, kFactors[0]);
    ways[way] = {{hn::ShiftRight<32>(counter) ^ keys[0][0], keys[1][0],
                  hn::ShiftRight<32>(product) ^ keys[0][1], product ^ keys[1][1]}};
  }
  // Unrolled, the rounds run out of registers.
#pragma GCC unroll 1
  for (int next = 2; next <= kRounds; ++next) {
    STRIDEWISE_UNROLL
    for (int way = 0; way < kWays; ++way) {
      const auto& word = ways[way].word;
      const auto left = multiply_low(word[0], kFactors[0]);
      const auto right = multiply_low(word[2], kFactors[1]);
      ways[way] = {{hn::ShiftRight<32>(right) ^ word[1], right ^ keys[next][0],
                    hn::ShiftRight<32>(left) ^ word[3], left ^ keys[next][1]}};
    }
  }
  STRIDEWISE_UNROLL
  for (int way = 0; way < kWays; ++way) store_counters(ways[way], words + 4 * way * kLanes<Wide>);
}

HWY_INLINE hn::Vec<Words> twisted(const std::uint32_t* state) {
  const Words d;
  const auto next = hn::LoadU(d, state + 1);
  const auto top = hn::SignBit(d);
  const auto joined = hn::OrAnd(hn::AndNot(top, next), top, hn::LoadU(d, state));
  const auto matrix = hn::IfThenElseZero(hn::TestBit(next, hn::Set(d, 1)), hn::Set(d, 0x9908B0DF));
  return hn::Xor3(hn::ShiftRight<1>(joined), matrix, hn::LoadU(d, state + 397));
}

HWY_INLINE hn::Vec<Words> tempered(hn::Vec<Words> word) {
  word = word ^ hn::ShiftRight<11>(word);
  word = word ^ (hn::ShiftLeft<7>(word) & hn::Set(Words(), 0x9D2C5680));
  word = word ^ (hn::ShiftLeft<15>(word) & hn::Set(Words(), 0xEFC60000));
  return word ^ hn::ShiftRight<18>(word);
}

}  // namespace

void philox_kernel(std::uint32_t* words, std::uint64_t seed, std::uint64_t first,
                   int64_t counters) {
  static_assert(4 * kLanes<Wide> <= kSpareWords);
  Keys keys;
  for (std::uint64_t round = 0; round < kRounds; ++round) {
    keys[round][0] = hn::Set(Wide(), seed + round * 0x9E3779B9);
    keys[round][1] = hn::Set(Wide(), (seed >> 32) + round * 0xBB67AE85);
  }
  keys[kRounds][0] = keys[kRounds][1] = hn::Zero(Wide());
  constexpr int kWays = 3;
  int64_t done = 0;
  for (; done + kWays * kLanes<Wide> <= counters; done += kWays * kLanes<Wide>) {
    philox_vectors<kWays>(words + 4 * done, keys, first + done);
  }
  for (; done < counters; done += kLanes<Wide>) {
    philox_vectors<1>(words + 4 * done, keys, first + done);
  }
}

void twister_kernel(std::uint32_t* words, std::uint32_t* state, int64_t count) {
  for (int64_t done = 0; done < count; done += kLanes<Words>) {
    const auto word = twisted(state + done);
    hn::StoreU(word, Words(), state + done + kTwisterState);
    if (words) hn::StoreU(tempered(word), Words(), words + done);
  }
}

}  // namespace stridewise::optimized::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise::optimized::cpu {

HWY_EXPORT(philox_kernel);
HWY_EXPORT(twister_kernel);

void philox_words(std::uint32_t* words, std::uint64_t seed, std::uint64_t first, int64_t counters) {
  HWY_DYNAMIC_DISPATCH(philox_kernel)(words, seed, first, counters);
}

void twister_words(std::uint32_t* words, std::uint32_t* state, int64_t count) {
  HWY_DYNAMIC_DISPATCH(twister_kernel)(words, state, count);
}

}  // namespace stridewise::optimized::cpu
#endif
