// What a random fill asks for, and how the `philox` generator turns words into elements. Device
// code includes this too.
//
// Word w of a seed's stream is lane w % 4 of Philox4x32-10 with counter (w / 4, 0) and the seed as
// key, each split low half first. Number i, in row-major order, takes the next `words_per_number`
// words, so it depends on neither layout, threads nor device. A complex element is two numbers.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "spec/element.h"
#include "spec/options.h"

namespace stridewise {

enum class Distribution : std::uint8_t { Uniform, Normal, Integer };

struct RandomFill {
  Distribution distribution = Distribution::Uniform;
  Generator generator = Generator::Philox;
  std::uint64_t seed = 0;
  int64_t low = 0;  // For `Integer`: numbers are low + [0, range).
  std::uint64_t range = 1;
};

// Normal numbers go through log, sine and cosine, whose last bits vary. Two of them agree if they
// differ by at most this much, which takes in one step of a 16-bit dtype. The default is that of
// the largest such numbers.
constexpr double normal_tolerance(DType dtype, double magnitude = 4) {
  if (dtype == DType::Float64 || dtype == DType::Complex128) return 1e-12;
  const double step = dtype == DType::Float16 ? 0x1p-10 : dtype == DType::BFloat16 ? 0x1p-7 : 0;
  return 2e-5 + magnitude * step;
}

namespace philox {

// With one word, no integer of a range this long is likelier than another by more than 2^-12.
inline constexpr std::uint64_t kLongestOneWordRange = std::uint64_t{1} << 20;

constexpr int words_per_number(const RandomFill& fill, DType dtype) {
  if (fill.distribution == Distribution::Integer) return fill.range > kLongestOneWordRange ? 2 : 1;
  return dtype == DType::Float64 || dtype == DType::Complex128 ? 2 : 1;
}

// The words of one number, at the top of 64 bits. `second` is 0 if it takes one word.
STRIDEWISE_HOST_DEVICE inline std::uint64_t join(std::uint32_t first, std::uint32_t second) {
  return (std::uint64_t{first} << 32) | second;
}

// As many top bits as the real type `T` has digits, as a fraction: exact, and below 1.
template <class T>
STRIDEWISE_HOST_DEVICE T uniform(std::uint64_t bits) {
  if constexpr (std::is_same_v<T, double>) {
    return static_cast<double>(bits >> 11) * 0x1p-53;
  } else {
    constexpr int kDigits = std::is_same_v<T, float> ? 24 : (std::is_same_v<T, Float16> ? 11 : 8);
    return convert<T>(static_cast<float>(bits >> (64 - kDigits)) / (1 << kDigits));
  }
}

STRIDEWISE_HOST_DEVICE inline int64_t integer(std::uint64_t bits, const RandomFill& fill) {
  const auto scaled =
      static_cast<std::uint64_t>((static_cast<__uint128_t>(bits) * fill.range) >> 64);
  return static_cast<int64_t>(static_cast<std::uint64_t>(fill.low) + scaled);
}

// Box-Muller: numbers 2k and 2k + 1 are `re` and `im` of the pair made from the bits of both.
// `Real` is float for the 16-bit dtypes. A complex element is one pair times sqrt(1/2).
template <class Real>
STRIDEWISE_HOST_DEVICE Complex<Real> normal_pair(std::uint64_t even, std::uint64_t odd) {
  const Real radius = std::sqrt(-2 * std::log(1 - uniform<Real>(even)));
  const Real angle = 2 * std::numbers::pi_v<Real> * uniform<Real>(odd);
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

}  // namespace philox
}  // namespace stridewise
