#include "reports/benchmarks/workload.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace stridewise::benchmarks {

Tensor make_input(const Setup& setup, DType dtype, const Layout& layout) {
  const Tensor all = optimized::allocate(setup.device, dtype, row_major({*storage_needed(layout)}));
  const Distribution kind = is_integer(dtype) ? Distribution::Integer : Distribution::Uniform;
  setup.device.fill_random(all, {.distribution = kind, .seed = setup.rng.bits(), .range = 256});
  return all.with(layout);
}

Element element_of(const Tensor& tensor, int64_t position) {
  int64_t address = tensor.layout.offset;
  for (int64_t dim = tensor.rank() - 1; dim >= 0; --dim) {
    address += position % tensor.sizes()[dim] * tensor.layout.strides[dim];
    position /= tensor.sizes()[dim];
  }
  const int64_t item = element_size(tensor.dtype);
  Element element;
  tensor.storage->download(address * item, std::span(element.bytes).first(item));
  return element;
}

Dims odd_sizes(int64_t count, int64_t rank, Rng& rng) {
  Dims sizes;
  auto rest = static_cast<double>(count);
  for (int64_t left = rank; left > 0; --left) {
    const double spread = left == 1 ? 1 : static_cast<double>(rng.between(80, 125)) / 100;
    const double size = std::pow(rest, 1 / static_cast<double>(left)) * spread;
    sizes.push_back(static_cast<int64_t>(size) | 1);
    rest /= static_cast<double>(sizes.back());
  }
  return sizes;
}

void verify(const Trial& trial, const Tensor& output) {
  constexpr int64_t kSamples = 2000;
  const auto number = [&](const Element& element) {
    return to_element(to_scalar(element, output.dtype), DType::Float64).as<double>();
  };
  Rng rng(0);
  for (int64_t sample = 0; sample < kSamples; ++sample) {
    const int64_t position = sample < 2 ? sample * (output.numel() - 1) : rng.below(output.numel());
    const Element actual = element_of(output, position);
    const Element expected = trial.expected(position);
    if (actual != expected && !(std::abs(number(actual) - number(expected)) < trial.tolerance)) {
      throw std::runtime_error(fmt::format("element {} of the result is wrong", position));
    }
  }
}

}  // namespace stridewise::benchmarks
