#include "optimized/cpu/kernels/numbers.h"

#include <bit>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "optimized/cpu/kernels/numbers.cc"
#include <hwy/foreach_target.h>

#include "optimized/cpu/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::optimized::cpu::HWY_NAMESPACE {
namespace {

// Stores `make(lanes)` for each vector of `words`, read as lanes of type `T`.
template <class T, class Make>
HWY_INLINE void map_words(std::byte* to, const std::uint32_t* words, int64_t count,
                          const Make& make) {
  const hn::ScalableTag<T> d;
  const auto* from = reinterpret_cast<const std::byte*>(words);
  map_vectors<kLanes<decltype(d)>, sizeof(T), sizeof(T)>(
      to, from, from, count,
      [&](std::byte* result, const std::byte* source, const std::byte*)
          HWY_ATTR { store(hn::BitCast(d, make(load(d, source))), d, result); });
}

template <class Real>
constexpr int kMantissaBits = std::numeric_limits<Real>::digits - 1;

// From this value on, the mantissa of a `Real` counts in ones.
template <class Real>
constexpr Real kIntegral = static_cast<Real>(std::uint64_t{1} << kMantissaBits<Real>);

// For unsigned lanes that fit a mantissa. AVX2 has no instruction for it on 64 bits.
template <class D, class V>
HWY_INLINE hn::Vec<D> to_real(D d, V lanes) {
  const auto base = hn::Set(d, kIntegral<hn::TFromD<D>>);
  return hn::Or(hn::BitCast(d, lanes), base) - base;
}

using Words = hn::ScalableTag<std::uint32_t>;

HWY_INLINE hn::Vec<Words> multiply_high(hn::Vec<Words> lanes, hn::Vec<Words> factor) {
#if STRIDEWISE_HAS_VECTORS
  const hn::ScalableTag<std::uint64_t> wide;
  const auto odd = hn::BitCast(Words(), hn::ShiftRight<32>(hn::BitCast(wide, lanes)));
  return hn::OddEven(hn::BitCast(Words(), hn::MulEven(odd, factor)),
                     hn::BitCast(Words(), hn::ShiftRight<32>(hn::MulEven(lanes, factor))));
#else
  return hn::Set(Words(),
                 static_cast<std::uint32_t>(hn::GetLane(hn::MulEven(lanes, factor)) >> 32));
#endif
}

// The sum over k below `kTerms` of `coefficient(k)` times x^k.
template <int kTerms, class D, class Coefficient>
HWY_INLINE hn::Vec<D> polynomial(D d, hn::Vec<D> x, Coefficient /*coefficient*/) {
  static constexpr auto kCoefficients = [] {
    std::array<hn::TFromD<D>, kTerms> values{};
    for (int term = 0; term < kTerms; ++term) values[term] = Coefficient()(term);
    return values;
  }();
  auto total = hn::Set(d, kCoefficients[kTerms - 1]);
  STRIDEWISE_UNROLL
  for (int term = kTerms - 2; term >= 0; --term) {
    total = hn::MulAdd(total, x, hn::Set(d, kCoefficients[term]));
  }
  return total;
}

// The series of cosine (`kFirst` 0) or sine (1) for an angle in quarter turns.
template <int kFirst>
struct QuarterTurnSeries {
  constexpr double operator()(int term) const {
    double value = term % 2 == 0 ? 1 : -1;
    for (int power = 1; power <= 2 * term + kFirst; ++power) value *= std::numbers::pi / 2 / power;
    return value;
  }
};

// -2 log((1 + s) / (1 - s)) / s, in powers of s^2.
struct LogSeries {
  constexpr double operator()(int term) const { return -4.0 / (2 * term + 1); }
};

// sqrt(-2 log x) for x in (0, 1].
template <class D>
HWY_INLINE hn::Vec<D> radius_of(D d, hn::Vec<D> x) {
  using Real = hn::TFromD<D>;
  const hn::RebindToUnsigned<D> bits;
  using Word = hn::TFromD<decltype(bits)>;
  constexpr auto kLeast = std::bit_cast<Word>(std::numbers::sqrt2_v<Real> / 2);
  constexpr auto kOne = std::bit_cast<Word>(Real{1});
  // x is 2^-halvings times a mantissa in [sqrt(1/2), sqrt(2)).
  const auto shifted = hn::BitCast(bits, x) + hn::Set(bits, kOne - kLeast);
  const auto halvings = to_real(
      d, hn::Set(bits, kOne >> kMantissaBits<Real>) - hn::ShiftRight<kMantissaBits<Real>>(shifted));
  const auto mantissa = hn::BitCast(
      d, (shifted & hn::Set(bits, (Word{1} << kMantissaBits<Real>)-1)) + hn::Set(bits, kLeast));
  const auto s = (mantissa - hn::Set(d, 1)) / (mantissa + hn::Set(d, 1));
  const auto series = polynomial<sizeof(Real) == 4 ? 4 : 10>(d, s * s, LogSeries());
  return hn::Sqrt(hn::MulAdd(s, series, halvings * hn::Set(d, 2 * std::numbers::ln2_v<Real>)));
}

// Turns the fractions for a radius and an angle into the cosine's number and the sine's.
template <class D>
HWY_INLINE void box_muller(D d, hn::Vec<D>& first, hn::Vec<D>& second, hn::Vec<D> scale) {
  using Real = hn::TFromD<D>;
  const hn::RebindToUnsigned<D> bits;
  constexpr int kSign = 8 * sizeof(Real) - 1;
  constexpr int kTerms = sizeof(Real) == 4 ? 5 : 9;
  const auto radius = radius_of(d, hn::Set(d, 1) - first) * scale;
  // The sum rounds to whole quarter turns, and holds their count in its low bits.
  const auto rounded = hn::MulAdd(second, hn::Set(d, 4), hn::Set(d, kIntegral<Real>));
  const auto rest = hn::MulSub(second, hn::Set(d, 4), rounded - hn::Set(d, kIntegral<Real>));
  const auto cosine = polynomial<kTerms>(d, rest * rest, QuarterTurnSeries<0>());
  const auto sine = polynomial<kTerms>(d, rest * rest, QuarterTurnSeries<1>()) * rest;
  const auto quarters = hn::BitCast(bits, rounded);
  const auto odd = hn::RebindMask(d, hn::TestBit(quarters, hn::Set(bits, 1)));
  const auto half_turn = hn::BitCast(d, hn::ShiftLeft<kSign - 1>(quarters)) & hn::SignBit(d);
  const auto signed_radius = radius ^ half_turn;
  first = signed_radius * hn::IfThenElse(odd, hn::Neg(sine), cosine);
  second = signed_radius * hn::IfThenElse(odd, cosine, sine);
}

template <class Real>
void normal_sixteens(std::byte* to, const std::byte* from, int64_t count, Real scale) {
  const hn::CappedTag<Real, 8> d;
  constexpr int64_t kHalf = 8 * sizeof(Real);
  for (int64_t block = 0; block < count * int64_t{sizeof(Real)}; block += 2 * kHalf) {
    for (int64_t at = block; at < block + kHalf; at += kLanes<decltype(d)> * sizeof(Real)) {
      auto first = load(d, from + at);
      auto second = load(d, from + at + kHalf);
      box_muller(d, first, second, hn::Set(d, scale));
      store(first, d, to + at);
      store(second, d, to + at + kHalf);
    }
  }
}

template <class Real>
void normal_run(std::byte* to, const std::byte* from, int64_t count, const Normals& how) {
  const auto scale = static_cast<Real>(how.scale);
  if (how.pairing == Pairing::Sixteens) return normal_sixteens(to, from, count, scale);
  const hn::ScalableTag<Real> d;
  const bool angle_first = how.pairing == Pairing::AngleFirst;
  map_vectors<2 * kLanes<decltype(d)>, sizeof(Real), sizeof(Real)>(
      to, from, from, count,
      [=](std::byte* result, const std::byte* source, const std::byte*) HWY_ATTR {
        hn::Vec<decltype(d)> first;
        hn::Vec<decltype(d)> second;
        hn::LoadInterleaved2(d, reinterpret_cast<const Real*>(source), first, second);
        if (angle_first) std::swap(first, second);
        box_muller(d, first, second, hn::Set(d, scale));
        hn::StoreInterleaved2(first, second, d, reinterpret_cast<Real*>(result));
      });
}

}  // namespace

void fractions32_kernel(std::byte* to, const std::uint32_t* words, int64_t count,
                        const Fractions& how) {
  const hn::ScalableTag<float> d;
  const auto step = hn::Set(d, 1.0F / static_cast<float>(1 << how.digits));
  const auto fraction_of = [&](hn::Vec<Words> digits) HWY_ATTR {
    return hn::ConvertTo(d, hn::BitCast(hn::RebindToSigned<Words>(), digits)) * step;
  };
  if (how.bits == Bits::High) {
    const int shift = 32 - how.digits;
    return map_words<std::uint32_t>(to, words, count, [&](hn::Vec<Words> lanes) HWY_ATTR {
      return fraction_of(hn::ShiftRightSame(lanes, shift));
    });
  }
  const auto mask = hn::Set(Words(), (1U << how.digits) - 1);
  const auto limit = hn::Set(d, how.limit);
  map_words<std::uint32_t>(to, words, count, [&](hn::Vec<Words> lanes) HWY_ATTR {
    const auto fraction = fraction_of(lanes & mask);
    return hn::IfThenElseZero(fraction < limit, fraction);
  });
}

void fractions64_kernel(std::byte* to, const std::uint32_t* words, int64_t count, Bits bits) {
  const hn::ScalableTag<double> d;
  const hn::ScalableTag<std::uint64_t> wide;
  // The first word, which has the high digits, is the low half of a lane.
  const bool high = bits == Bits::High;
  const auto first_mask = hn::Set(wide, high ? 0xffffffffU : 0x1fffffU);
  const auto first_step = hn::Set(d, high ? 0x1p-32 : 0x1p-21);
  map_words<std::uint64_t>(to, words, count, [&](hn::Vec<decltype(wide)> lanes) HWY_ATTR {
    const auto second = to_real(d, hn::ShiftRightSame(lanes, high ? 43 : 32));
    return hn::MulAdd(to_real(d, lanes & first_mask), first_step, second * hn::Set(d, 0x1p-53));
  });
}

void integers32_kernel(std::byte* to, const std::uint32_t* words, int64_t count,
                       const Integers& how) {
  const auto low = hn::Set(Words(), static_cast<std::uint32_t>(how.low));
  const auto range = hn::Set(Words(), how.range);
  if (how.bits == Bits::High) {
    return map_words<std::uint32_t>(to, words, count, [&](hn::Vec<Words> lanes) HWY_ATTR {
      return low + multiply_high(lanes, range);
    });
  }
  // The quotient by this reciprocal is at most 1 too small.
  const auto reciprocal = hn::Set(Words(), UINT32_MAX / how.range);
  map_words<std::uint32_t>(to, words, count, [&](hn::Vec<Words> lanes) HWY_ATTR {
    const auto rest = lanes - multiply_high(lanes, reciprocal) * range;
    return low + hn::Min(rest, rest - range);
  });
}

void normals_kernel(std::byte* to, const std::byte* fractions, int64_t count, const Normals& how) {
  (how.doubles ? normal_run<double> : normal_run<float>)(to, fractions, count, how);
}

}  // namespace stridewise::optimized::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise::optimized::cpu {

HWY_EXPORT(fractions32_kernel);
HWY_EXPORT(fractions64_kernel);
HWY_EXPORT(integers32_kernel);
HWY_EXPORT(normals_kernel);

void fractions32(std::byte* to, const std::uint32_t* words, int64_t count, const Fractions& how) {
  HWY_DYNAMIC_DISPATCH(fractions32_kernel)(to, words, count, how);
}

void fractions64(std::byte* to, const std::uint32_t* words, int64_t count, Bits bits) {
  HWY_DYNAMIC_DISPATCH(fractions64_kernel)(to, words, count, bits);
}

void integers32(std::byte* to, const std::uint32_t* words, int64_t count, const Integers& how) {
  HWY_DYNAMIC_DISPATCH(integers32_kernel)(to, words, count, how);
}

void normals(std::byte* to, const std::byte* fractions, int64_t count, const Normals& how) {
  HWY_DYNAMIC_DISPATCH(normals_kernel)(to, fractions, count, how);
}

}  // namespace stridewise::optimized::cpu
#endif
