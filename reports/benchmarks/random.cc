// Random fills.
#include <Random123/philox.h>

#include <random>

#include "reports/benchmarks/workload.h"

namespace stridewise::benchmarks {
namespace {

using enum DType;

std::uint64_t philox_bits(const RandomFill& fill, DType dtype, int64_t number) {
  const int64_t words = philox::words_per_number(fill, dtype);
  const int64_t word = number * words;
  const auto block = r123::Philox4x32()({{static_cast<std::uint32_t>(word / 4), 0, 0, 0}},
                                        {{static_cast<std::uint32_t>(fill.seed), 0}});
  return philox::join(block[word % 4], words == 2 ? block[word % 4 + 1] : 0);
}

Element philox_element(const RandomFill& fill, DType dtype, int64_t number) {
  const std::uint64_t bits = philox_bits(fill, dtype, number);
  if (fill.distribution == Distribution::Integer)
    return to_element(philox::integer(bits, fill), dtype);
  if (fill.distribution == Distribution::Normal) {
    const auto pair = philox::normal_pair<float>(philox_bits(fill, dtype, number & ~1),
                                                 philox_bits(fill, dtype, number | 1));
    return to_element(double{number % 2 == 0 ? pair.re : pair.im}, dtype);
  }
  if (dtype == Float64) return Element::of(philox::uniform<double>(bits));
  if (dtype == Float32) return Element::of(philox::uniform<float>(bits));
  return Element::of(philox::uniform<stridewise::BFloat16>(bits));
}

// Only float32, in whole blocks of 16.
std::function<Element(int64_t)> twister_elements(const RandomFill& fill, int64_t count) {
  std::vector<std::uint32_t> words(count);
  std::ranges::generate(words, std::mt19937(fill.seed));
  return [fill, words = std::move(words)](int64_t number) {
    const auto bits = [&](int64_t index) { return philox::join(words[index] << 8, 0); };
    if (fill.distribution == Distribution::Uniform) {
      return Element::of(philox::uniform<float>(bits(number)));
    }
    const auto pair = philox::normal_pair<float>(bits(number & ~8), bits(number | 8));
    return Element::of((number & 8) == 0 ? pair.re : pair.im);
  };
}

// With one channel, the output is row-major.
auto drawing(Distribution distribution, Generator generator, int64_t channels = 1) {
  return [=](const Setup& setup) {
    const RandomFill fill{distribution, generator, setup.rng.bits() >> 32, 0, 100};
    const int64_t batch = 1 + setup.count / channels / 50000;
    const int64_t pixels = setup.count / channels / batch / 16 * 16;
    Trial trial{
        .output = {{batch, channels, pixels}, {channels * pixels, 1, channels}},
        .run = [fill, &device = setup.device](const Tensor& to) { device.fill_random(to, fill); },
        .expected = std::bind_front(philox_element, fill, setup.dtype)};
    if (generator == Generator::Mt19937)
      trial.expected = twister_elements(fill, trial.output.numel());
    if (distribution == Distribution::Normal) trial.tolerance = normal_tolerance(setup.dtype);
    return trial;
  };
}

}  // namespace

std::vector<Workload> random_workloads() {
  using enum Distribution;
  using enum Generator;
  return {
      {"random", "uniform", {DType::BFloat16, Float32, Float64}, drawing(Uniform, Philox)},
      {"random", "uniform-nhwc-c3", {Float32}, drawing(Uniform, Philox, 3)},
      {"random", "uniform-nhwc-c64", {Float32}, drawing(Uniform, Philox, 64)},
      {"random", "normal", {DType::BFloat16, Float32}, drawing(Normal, Philox)},
      {"random", "integer", {UInt8, Int64, Float32}, drawing(Integer, Philox)},
      {"random", "uniform-mt19937", {Float32}, drawing(Uniform, Mt19937)},
      {"random", "normal-mt19937", {Float32}, drawing(Normal, Mt19937)},
  };
}

}  // namespace stridewise::benchmarks
