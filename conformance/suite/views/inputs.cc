#include "conformance/suite/views/inputs.h"

#include <algorithm>
#include <numeric>

#include "conformance/case_builder.h"
#include "conformance/suite/layouts.h"

namespace stridewise::conformance::views {
namespace {

constexpr int64_t kOne = 1;

// Long enough that slices and windows have room, yet with few elements.
Dims small_sizes(Rng& rng, int64_t least_rank = 1) {
  const int64_t rank = std::max<int64_t>(rng.pick({1, 2, 2, 2, 3, 3, 4}), least_rank);
  constexpr std::array kLongest{1, 9, 5, 3, 2};
  Dims sizes(rank);
  for (int64_t& size : sizes) size = rng.between(1, kLongest[rank]);
  if (rng.one_in(4)) sizes.back() = 4;
  return sizes;
}

Input in_any_dtype(Rng& rng, Layout layout) {
  const int64_t slack = rng.pick({0, 0, 2});
  return make_input(rng.pick(kDTypes), std::move(layout), slack);
}

Input contiguous(Rng& rng) {
  const Dims sizes = rng.one_in(20) ? Dims() : small_sizes(rng);
  return make_input(rng.one_in(2) ? DType::Float32 : rng.pick(kDTypes), row_major(sizes));
}

Input with_offset(Rng& rng) {
  Layout layout = row_major(rng.one_in(8) ? Dims() : small_sizes(rng));
  layout.offset = rng.between(1, 8);
  return in_any_dtype(rng, layout);
}

Input permuted(Rng& rng) {
  const Dims sizes = small_sizes(rng, 2);
  return in_any_dtype(rng, packed_layout(sizes, random_order(rng, std::ssize(sizes))));
}

// Part of a row-major tensor that is longer in one dimension.
Input with_gaps(Rng& rng) {
  const Dims sizes = small_sizes(rng);
  Dims whole = sizes;
  const int64_t dim = rng.below(std::ssize(sizes));
  const bool stepped = dim == 0 || rng.one_in(3);
  whole[dim] = stepped ? 2 * sizes[dim] : sizes[dim] + rng.between(1, 4);
  Layout layout{sizes, row_major(whole).strides};
  if (stepped) layout.strides[dim] *= 2;
  return in_any_dtype(rng, layout);
}

Input broadcast(Rng& rng) {
  const Dims sizes = small_sizes(rng);
  Dims source = sizes;
  for (int count = 0; count < 2; ++count) source[rng.below(std::ssize(sizes))] = 1;
  Layout layout = random_layout(rng, source, Overlap::Never);
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    if (source[dim] == 1) layout.strides[dim] = 0;
  }
  layout.sizes = sizes;
  return in_any_dtype(rng, layout);
}

Input overlapping(Rng& rng) {
  Layout layout = row_major(small_sizes(rng, 2));
  for (int64_t& stride : layout.strides) stride = rng.between(1, 3);
  return in_any_dtype(rng, layout);
}

// Row-major but for one or two dimensions of size 1, which have one of `strides`.
Input with_unit_dims(Rng& rng, std::initializer_list<int64_t> strides) {
  Layout layout = row_major(rng.one_in(8) ? Dims() : small_sizes(rng));
  for (int64_t count = rng.between(1, 2); count > 0; --count) {
    const int64_t dim = rng.between(0, layout.rank());
    layout.sizes.insert(layout.sizes.begin() + dim, 1);
    layout.strides.insert(layout.strides.begin() + dim, rng.pick(strides));
  }
  return in_any_dtype(rng, layout);
}

Input unit_strides(Rng& rng) { return with_unit_dims(rng, {0, 0, 1, 2, 3, 7, 12, 100}); }

Input idle_overflow(Rng& rng) {
  const std::initializer_list<int64_t> vast{kOne << 31, kOne << 32, kOne << 61, kOne << 62,
                                            INT64_MAX};
  if (rng.one_in(2)) return with_unit_dims(rng, vast);
  Input input = empty_input(rng, rng.between(1, 3));
  input.layout.strides[rng.below(input.layout.rank())] = rng.pick(vast);
  if (rng.one_in(3)) input.layout.offset = rng.pick(vast);
  return input;
}

// A size that needs more than 31 bits, at no cost: its stride is 0, or another size is.
Input vast_size(Rng& rng) {
  Layout layout = row_major(random_sizes(rng, rng.between(0, 2), 3));
  const bool empty = !rng.one_in(3);
  const auto insert = [&](int64_t size, int64_t stride) {
    const int64_t dim = rng.between(0, layout.rank());
    layout.sizes.insert(layout.sizes.begin() + dim, size);
    layout.strides.insert(layout.strides.begin() + dim, stride);
  };
  insert(rng.pick({kOne << 31, (kOne << 31) + 1, kOne << 32, (kOne << 32) + 2, 3 * (kOne << 40)}),
         empty ? 1 : 0);
  if (empty) insert(0, 1);
  return in_any_dtype(rng, layout);
}

}  // namespace

std::span<const InputKind> input_kinds() {
  static constexpr auto kKinds = std::to_array<InputKind>({
      {"contiguous", 330, contiguous},
      {"strided", 560, small_input},
      {"offset", 120, with_offset},
      {"permuted", 140, permuted},
      {"gaps", 140, with_gaps},
      {"zero-strides", 140, broadcast},
      {"overlapping", 80, overlapping},
      {"unit-strides", 200, unit_strides},
      {"idle-overflow", 60, idle_overflow},
      {"vast-size", 60, vast_size},
  });
  return kKinds;
}

Input small_input(Rng& rng) {
  Dims sizes = rng.one_in(25) ? Dims() : small_sizes(rng);
  if (!sizes.empty() && rng.one_in(15)) sizes[rng.below(std::ssize(sizes))] = 0;
  return random_input(rng, sizes);
}

Input channels_last_input(Rng& rng) {
  Dims sizes(rng.pick({4, 4, 4, 5}), 1);
  for (int64_t& size : sizes) size = rng.between(1, 2);
  sizes[1] = rng.between(1, 3);
  Dims order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return in_any_dtype(rng, packed_layout(sizes, order));
}

Input misaligned_input(Rng& rng) {
  Layout layout = row_major({rng.between(1, 2), rng.between(9, 70)});
  layout.offset = rng.pick({1, 3, 5, 7});
  const DType dtype = rng.pick({DType::UInt8, DType::Int8, DType::Float16, DType::Float32});
  return make_input(dtype, layout, 5);
}

Input huge_input(Rng& rng) {
  const DType dtype = rng.pick(
      {DType::UInt8, DType::UInt8, DType::Int8, DType::Float16, DType::Int16, DType::Float32});
  // No storage is much longer than 2^33 bytes.
  const int64_t reach = (kOne << (element_size(dtype) == 4 ? 31 : rng.between(31, 32)));
  Layout layout = row_major({rng.between(2, 3), rng.pick({1, 2, 2, 4})});
  if (rng.one_in(3)) {
    layout.offset = reach - rng.pick({0, 2, 4});
  } else {
    // With three rows each stride fits in 32 bits, but twice it does not.
    layout.strides[0] = reach / (layout.sizes[0] - 1) + 4 * rng.below(3);
  }
  if (rng.one_in(3)) {
    std::ranges::reverse(layout.sizes);
    std::ranges::reverse(layout.strides);
  }
  return make_sparse_input(dtype, layout);
}

Input input_of_rank(Rng& rng, int64_t rank) {
  Dims sizes(rank, 1);
  for (int count = 0; count < 3 && rank > 0; ++count) sizes[rng.below(rank)] = rng.between(2, 3);
  return random_input(rng, sizes);
}

Input empty_input(Rng& rng, int64_t rank) {
  Dims sizes = random_sizes(rng, rank, rank > 4 ? 2 : 4);
  sizes[rng.below(rank)] = 0;
  if (rng.one_in(4)) return make_input(rng.pick(kDTypes), row_major(sizes));
  return random_input(rng, sizes);
}

}  // namespace stridewise::conformance::views
