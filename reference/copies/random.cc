#include "reference/copies/random.h"

#include <Random123/philox.h>

#include <random>

#include "reference/copies/conversion.h"
#include "reference/copies/formats.h"
#include "spec/rules/copies/random.h"
#include "spec/rules/copies/values.h"

namespace stridewise::reference {
namespace {

// Real numbers, two for each complex element, before they are rounded to the dtype.
using Numbers = std::vector<Scalar>;

// What the parts of a complex normal number are multiplied by.
double deviation(DType dtype) { return is_complex(dtype) ? std::sqrt(0.5) : 1; }

bool is_double(DType dtype) { return spec::real_dtype(dtype) == DType::Float64; }

std::uint32_t philox_word(std::uint64_t seed, std::uint64_t word) {
  const auto low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
  const std::uint64_t block = word / 4;
  return r123::Philox4x32()({{low(block), low(block >> 32), 0, 0}},
                            {{low(seed), low(seed >> 32)}})[word % 4];
}

Scalar philox_number(const RandomFill& fill, DType dtype, int64_t number) {
  const auto bits_of = [&](std::uint64_t i) {
    return philox::words_per_number(fill, dtype) == 1
               ? philox::join(philox_word(fill.seed, i), 0)
               : philox::join(philox_word(fill.seed, 2 * i), philox_word(fill.seed, 2 * i + 1));
  };
  if (fill.distribution == Distribution::Integer) return philox::integer(bits_of(number), fill);
  if (fill.distribution == Distribution::Uniform) {
    const int digits = spec::digits(dtype);
    return std::ldexp(static_cast<double>(bits_of(number) >> (64 - digits)), -digits);
  }
  const std::uint64_t even = bits_of(number - number % 2);
  const std::uint64_t odd = bits_of(number - number % 2 + 1);
  const auto pair = is_double(dtype)
                        ? philox::normal_pair<double>(even, odd)
                        : convert<Complex<double>>(philox::normal_pair<float>(even, odd));
  return (number % 2 == 0 ? pair.re : pair.im) * deviation(dtype);
}

class Twister {
 public:
  explicit Twister(std::uint64_t seed) : engine_(static_cast<std::uint32_t>(seed)) {}

  std::uint64_t bits(bool two_words) {
    const std::uint64_t first = engine_();
    return two_words ? (first << 32) | engine_() : first;
  }
  // The low 53 bits of two words, or the low 24 of one.
  double uniform(bool two_words) {
    const int digits = two_words ? 53 : 24;
    return std::ldexp(static_cast<double>(bits(two_words) % (std::uint64_t{1} << digits)), -digits);
  }

 private:
  std::mt19937 engine_;
};

Complex<double> box_muller(double for_radius, double for_angle, DType dtype) {
  const double radius = std::sqrt(-2 * std::log1p(-for_radius)) * deviation(dtype);
  const double angle = 2 * std::numbers::pi * for_angle;
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

void normal_pairs(Twister& twister, DType dtype, Numbers& numbers) {
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const double for_angle = twister.uniform(true);
    const Complex<double> pair = box_muller(twister.uniform(true), for_angle, dtype);
    numbers[i] = pair.re;
    if (i + 1 < numbers.size()) numbers[i + 1] = pair.im;
  }
}

constexpr std::size_t kBlock = 16;

void normal_blocks(Twister& twister, DType dtype, Numbers& numbers) {
  const auto block_at = [&](std::size_t start) {
    std::array<double, kBlock> uniforms{};
    for (double& uniform : uniforms) uniform = twister.uniform(is_double(dtype));
    for (std::size_t i = 0; i < kBlock / 2; ++i) {
      const Complex<double> pair = box_muller(uniforms[i], uniforms[i + kBlock / 2], dtype);
      numbers[start + i] = pair.re;
      numbers[start + i + kBlock / 2] = pair.im;
    }
  };
  for (std::size_t start = 0; start + kBlock <= numbers.size(); start += kBlock) block_at(start);
  const std::size_t left_over = numbers.size() % kBlock;
  if (left_over == 0) return;
  // The wider dtypes draw a number for each one left over, and drop it.
  for (std::size_t i = 0; i < left_over && element_size(dtype) > 2; ++i)
    twister.bits(is_double(dtype));
  block_at(numbers.size() - kBlock);
}

void draw_from_twister(const Tensor& tensor, const RandomFill& fill, Numbers& numbers) {
  Twister twister(fill.seed);
  const DType real = spec::real_dtype(tensor.dtype);
  if (fill.distribution == Distribution::Integer) {
    for (Scalar& number : numbers) {
      number = wrapping_add(
          fill.low, static_cast<int64_t>(twister.bits(fill.range >= (1U << 28)) % fill.range));
    }
  } else if (fill.distribution == Distribution::Uniform) {
    for (Scalar& number : numbers) {
      number = twister.uniform(is_double(real));
      if (to_element(number, real) == to_element(1.0, real)) number = 0.0;
    }
  } else if (numbers.size() >= kBlock && is_contiguous(tensor.layout)) {
    cite(spec::kRandomMt19937Blocks);
    normal_blocks(twister, tensor.dtype, numbers);
  } else {
    normal_pairs(twister, tensor.dtype, numbers);
  }
}

}  // namespace

void fill_random(const Tensor& tensor, const RandomFill& fill) {
  const int64_t parts = is_complex(tensor.dtype) ? 2 : 1;
  const bool by_index = fill.generator == Generator::Philox;
  cite(by_index ? spec::kRandomPhilox : spec::kRandomMt19937);
  Numbers numbers(enumerable_count(tensor.sizes()) * parts);
  if (by_index) {
    for (int64_t i = 0; i < std::ssize(numbers); ++i)
      numbers[i] = philox_number(fill, tensor.dtype, i);
  } else {
    draw_from_twister(tensor, fill, numbers);
  }

  const Certainty certainty =
      fill.distribution == Distribution::Normal ? Certainty::Approximate : Certainty::Exact;
  int64_t position = 0;
  for_each_index(tensor.sizes(), [&](const Dims& index) {
    const int64_t first =
        parts * (by_index ? position++ : address(tensor.layout, index) - tensor.layout.offset);
    Scalar value = numbers[first];
    if (parts == 2)
      value = Complex<double>{std::get<double>(value), std::get<double>(numbers[first + 1])};
    write(tensor, index, {to_element(value, tensor.dtype), certainty});
  });
}

}  // namespace stridewise::reference
