#include "optimized/cpu/recipe.h"

#include <cstring>
#include <utility>

namespace stridewise::optimized::cpu {
namespace {

// From this range on, PyTorch draws two words of mt19937 for an integer.
constexpr std::uint64_t kTwoWordRange = std::uint64_t{1} << 28;

DType real_part(DType dtype) {
  if (!is_complex(dtype)) return dtype;
  return dtype == DType::Complex64 ? DType::Float32 : DType::Float64;
}

Fractions fractions_for(const RandomFill& fill, DType number) {
  int digits = 24;
  if (fill.distribution == Distribution::Uniform && number == DType::Float16) digits = 11;
  if (fill.distribution == Distribution::Uniform && number == DType::BFloat16) digits = 8;
  if (fill.generator == Generator::Philox) return {Bits::High, digits};
  // PyTorch rounds 24 digits to the dtype, and replaces a result of 1 by 0.
  return {Bits::Low, 24, digits == 24 ? 1 : 1 - 0.5F / static_cast<float>(1 << digits)};
}

}  // namespace

Recipe::Recipe(const RandomFill& fill, DType dtype, Pairing pairing)
    : fill_(fill), number_(real_part(dtype)), fractions_(fractions_for(fill, number_)) {
  if (fill.distribution == Distribution::Integer) {
    words_per_number_ = fill.generator == Generator::Philox ? philox::words_per_number(fill, dtype)
                                                            : 1 + (fill.range >= kTwoWordRange);
    const bool narrow = words_per_number_ == 1 && std::in_range<std::int32_t>(fill.low) &&
                        std::in_range<std::int32_t>(fill.low + static_cast<int64_t>(fill.range));
    computed_ = narrow ? DType::Int32 : DType::Int64;
  } else {
    const bool doubles = number_ == DType::Float64 || pairing == Pairing::AngleFirst;
    words_per_number_ = doubles ? 2 : 1;
    computed_ = doubles ? DType::Float64 : DType::Float32;
  }
  normals_ = {pairing, computed_ == DType::Float64,
              is_complex(dtype) ? std::numbers::sqrt2 / 2 : 1};
  if (computed_ != number_) conversion_ = conversion_kernel(number_, computed_);
}

int64_t Recipe::group() const {
  if (fill_.distribution != Distribution::Normal) return 1;
  return normals_.pairing == Pairing::Sixteens ? 16 : 2;
}

void Recipe::make(std::byte* to, const std::uint32_t* words, int64_t skip, int64_t count) const {
  const int64_t whole = (skip + count + group() - 1) & -group();
  if (!conversion_ && whole == count) return compute(to, words, count);
  alignas(64) std::array<std::byte, (kBatch + 2) * sizeof(double)> computed;
  compute(computed.data(), words, whole);
  const std::byte* first = computed.data() + skip * element_size(computed_);
  if (conversion_) return conversion_(to, first, first, count);
  std::memcpy(to, first, count * bytes_per_number());
}

void Recipe::compute(std::byte* to, const std::uint32_t* words, int64_t count) const {
  if (computed_ == DType::Int64) return wide_integers(to, words, count);
  if (computed_ == DType::Int32) {
    return integers32(to, words, count,
                      {fractions_.bits, static_cast<std::int32_t>(fill_.low),
                       static_cast<std::uint32_t>(fill_.range)});
  }
  fractions(to, words, count);
  if (fill_.distribution == Distribution::Normal) normals(to, to, count, normals_);
}

void Recipe::fractions(std::byte* to, const std::uint32_t* words, int64_t count) const {
  if (computed_ == DType::Float64) return fractions64(to, words, count, fractions_.bits);
  fractions32(to, words, count, fractions_);
}

void Recipe::wide_integers(std::byte* to, const std::uint32_t* words, int64_t count) const {
  const RandomFill fill = fill_;
  const bool two = words_per_number_ == 2;
  for (int64_t index = 0; index < count; ++index) {
    const std::uint64_t bits =
        two ? philox::join(words[2 * index], words[2 * index + 1]) : philox::join(words[index], 0);
    const int64_t value =
        fill.generator == Generator::Philox
            ? philox::integer(bits, fill)
            : static_cast<int64_t>(fill.low + (two ? bits : bits >> 32) % fill.range);
    std::memcpy(to + index * sizeof value, &value, sizeof value);
  }
}

}  // namespace stridewise::optimized::cpu
