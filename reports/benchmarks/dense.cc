// Permutes, slices, fills, conversions and arithmetic.
#include <bit>

#include "reports/benchmarks/workload.h"

namespace stridewise::benchmarks {
namespace {

using enum DType;
using Shape = std::function<Layout(int64_t count, Rng& rng)>;

Layout permuted(const Dims& sizes, const Dims& order) {
  const Layout source = row_major(sizes);
  Layout layout;
  for (const int64_t dim : order) {
    layout.sizes.push_back(source.sizes[dim]);
    layout.strides.push_back(source.strides[dim]);
  }
  return layout;
}

Layout matrix(int64_t count, Rng& rng) { return row_major(odd_sizes(count, 2, rng)); }

Layout odd_transpose(int64_t count, Rng& rng) { return permuted(odd_sizes(count, 2, rng), {1, 0}); }

Layout power_of_two_transpose(int64_t count, Rng& /*rng*/) {
  const int64_t rows = int64_t{1} << (std::countr_zero(static_cast<std::uint64_t>(count)) / 2);
  return permuted({rows, count / rows}, {1, 0});
}

// Images of up to about 224 x 224, as batch, height and width.
Dims images(int64_t pixels, Rng& rng) {
  const int64_t batch = 1 + pixels / 50000;
  const Dims plane = odd_sizes(pixels / batch, 2, rng);
  return {batch, plane[0], plane[1]};
}

Shape to_channels_last(int64_t channels) {
  return [channels](int64_t count, Rng& rng) {
    const Dims sizes = images(count / channels, rng);
    return permuted({sizes[0], channels, sizes[1], sizes[2]}, {0, 2, 3, 1});
  };
}

Shape to_channels_first(int64_t channels) {
  return [channels](int64_t count, Rng& rng) {
    const Dims sizes = images(count / channels, rng);
    return permuted({sizes[0], sizes[1], sizes[2], channels}, {0, 3, 1, 2});
  };
}

// Swaps the two dimensions outside rows of `width`.
Shape swapped_rows(int64_t width) {
  return [width](int64_t count, Rng& rng) {
    const Dims sizes = images(count / width, rng);
    return permuted({sizes[0], sizes[1], sizes[2], width}, {0, 2, 1, 3});
  };
}

Layout rank_six(int64_t count, Rng& rng) {
  return permuted(odd_sizes(count, 6, rng), {5, 3, 1, 4, 2, 0});
}

Layout small_matrices(int64_t count, Rng& /*rng*/) {
  return permuted({count / 9, 3, 3}, {0, 2, 1});
}

// A matrix whose rows are `row_step` widths apart, and whose elements are `step` apart.
Shape stepped(int64_t row_step, int64_t step) {
  return [=](int64_t count, Rng& rng) {
    const Dims sizes = odd_sizes(count, 2, rng);
    return Layout{sizes, {row_step * sizes[1], step}};
  };
}

int64_t bytes_of(const Tensor& tensor) {
  int64_t bytes = element_size(tensor.dtype);
  for (int64_t dim = 0; dim < tensor.rank(); ++dim) {
    // The gaps of a short step are in the same cache lines.
    const int64_t step = std::abs(tensor.layout.strides[dim]);
    if (step != 0) bytes *= tensor.sizes()[dim] * (step == 2 ? 2 : 1);
  }
  return std::min(bytes, tensor.storage->size());
}

Trial copy_of(const Setup& setup, const Tensor& from) {
  return {row_major(from.sizes()), bytes_of(from),
          [&device = setup.device, from](const Tensor& to) { device.copy(to, from); },
          [from, dtype = setup.dtype](int64_t position) {
            return to_element(to_scalar(element_of(from, position), from.dtype), dtype);
          }};
}

auto copying(const Shape& shape, std::optional<DType> source = {}) {
  return [=](const Setup& setup) {
    return copy_of(setup,
                   make_input(setup, source.value_or(setup.dtype), shape(setup.count, setup.rng)));
  };
}

Trial flip(const Setup& setup) {
  Tensor from = make_input(setup, setup.dtype, matrix(setup.count, setup.rng));
  from.layout.strides[1] = -1;
  from.layout.offset = from.sizes()[1] - 1;
  return copy_of(setup, from);
}

Trial fill(const Setup& setup) {
  const Element value = to_element(1.5, setup.dtype);
  return {matrix(setup.count, setup.rng), 0,
          [&device = setup.device, value](const Tensor& to) { device.fill(to, value); },
          [value](int64_t /*position*/) { return value; }};
}

Trial neg(const Setup& setup) {
  const Tensor from = make_input(setup, Float32, matrix(setup.count, setup.rng));
  return {
      from.layout, bytes_of(from),
      [&device = setup.device, from](const Tensor& to) { device.neg(to, from); },
      [from](int64_t position) { return Element::of(-element_of(from, position).as<float>()); }};
}

auto adding(const Shape& shape) {
  return [=](const Setup& setup) {
    const Tensor right = make_input(setup, Float32, shape(setup.count, setup.rng));
    const Tensor left = make_input(setup, Float32, row_major(right.sizes()));
    return Trial{left.layout, bytes_of(left) + bytes_of(right),
                 [=, &device = setup.device](const Tensor& to) { device.add(to, left, right); },
                 [=](int64_t position) {
                   return Element::of(element_of(left, position).as<float>() +
                                      element_of(right, position).as<float>());
                 }};
  };
}

}  // namespace

std::vector<Workload> dense_workloads() {
  const std::vector<DType> widths{UInt8, DType::Float16, Float32, Float64};
  return {
      {"permute", "transpose-power-of-two", widths, copying(power_of_two_transpose)},
      {"permute", "transpose-odd", widths, copying(odd_transpose)},
      {"permute", "nchw-to-nhwc-c3", {UInt8, Float32}, copying(to_channels_last(3))},
      {"permute", "nhwc-to-nchw-c3", {UInt8, Float32}, copying(to_channels_first(3))},
      {"permute", "nchw-to-nhwc-c10", {UInt8, Float32}, copying(to_channels_last(10))},
      {"permute", "nhwc-to-nchw-c10", {UInt8, Float32}, copying(to_channels_first(10))},
      {"permute", "nchw-to-nhwc-c64", {UInt8, Float32}, copying(to_channels_last(64))},
      {"permute", "nhwc-to-nchw-c64", {UInt8, Float32}, copying(to_channels_first(64))},
      {"permute", "rows-of-64", {Float32}, copying(swapped_rows(64))},
      {"permute", "rows-of-3", {UInt8, Float32}, copying(swapped_rows(3))},
      {"permute", "rank-6", {UInt8, Float32}, copying(rank_six)},
      {"permute", "matrices-3x3", {Float32}, copying(small_matrices)},
      {"copy", "contiguous", {Float32}, copying(matrix)},
      {"copy", "step-2", {UInt8, Float32}, copying(stepped(2, 2))},
      {"copy", "every-other-row", {Float32}, copying(stepped(2, 1))},
      {"copy", "row-broadcast", {Float32}, copying(stepped(0, 1))},
      {"copy", "flip", {UInt8, Float32}, flip},
      {"fill", "constant", {Float32}, fill},
      {"convert",
       "from-float32",
       {DType::Float16, DType::BFloat16, Float64},
       copying(matrix, Float32)},
      {"convert", "transpose-from-float32", {DType::BFloat16}, copying(odd_transpose, Float32)},
      {"convert", "nhwc-to-nchw-c3-from-uint8", {Float32}, copying(to_channels_first(3), UInt8)},
      {"arithmetic", "neg", {Float32}, neg},
      {"arithmetic", "add", {Float32}, adding(matrix)},
      {"arithmetic", "add-transposed", {Float32}, adding(odd_transpose)},
  };
}

}  // namespace stridewise::benchmarks
