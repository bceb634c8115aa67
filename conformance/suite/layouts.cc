#include "conformance/suite/layouts.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "conformance/case_builder.h"
#include "reference/elements.h"

namespace stridewise::conformance {

std::vector<Dims> all_tuples(int64_t length, int64_t low, int64_t high) {
  std::vector<Dims> tuples;
  reference::for_each_index(Dims(length, high - low + 1), [&](Dims tuple) {
    for (int64_t& number : tuple) number += low;
    tuples.push_back(std::move(tuple));
  });
  return tuples;
}

std::vector<Layout> all_small_layouts(int64_t rank) {
  std::vector<Layout> layouts;
  const std::vector<Dims> all_strides = all_tuples(rank, 0, 7);
  for (const Dims& sizes : all_tuples(rank, 0, 3)) {
    for (const Dims& strides : all_strides) layouts.push_back({sizes, strides});
  }
  return layouts;
}

Dims random_sizes(Rng& rng, int64_t rank, int64_t longest) {
  Dims sizes(rank);
  for (int64_t& size : sizes) size = rng.between(1, longest);
  if (rank > 0 && rng.one_in(10)) sizes[rng.below(rank)] = 0;
  return sizes;
}

Dims random_order(Rng& rng, int64_t rank) {
  Dims order(rank);
  std::iota(order.begin(), order.end(), 0);
  rng.shuffle(order);
  return order;
}

Layout packed_layout(const Dims& sizes, const Dims& order) {
  Layout layout{sizes, Dims(sizes.size())};
  int64_t stride = 1;
  for (const int64_t dim : std::views::reverse(order)) {
    layout.strides[dim] = stride;
    stride *= std::max<int64_t>(sizes[dim], 1);
  }
  return layout;
}

Layout random_layout(Rng& rng, const Dims& sizes, Overlap overlap) {
  const auto rank = std::ssize(sizes);
  Dims order = random_order(rng, rank);
  if (rng.one_in(3)) std::ranges::sort(order);
  Layout layout{sizes, Dims(rank)};
  // Gaps multiply, so only a few dimensions get one.
  int64_t gaps_left = rng.pick({0, 0, 1, 2});
  int64_t stride = 1;
  for (int64_t position = rank - 1; position >= 0; --position) {
    if (rng.below(position + 1) < gaps_left) {
      stride = rng.one_in(2) ? stride * 2 : stride + rng.between(1, 3);
      --gaps_left;
    }
    layout.strides[order[position]] = stride;
    stride *= std::max<int64_t>(sizes[order[position]], 1);
  }
  const bool overlaps = overlap == Overlap::Sometimes && rng.one_in(4);
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (sizes[dim] <= 1 && rng.one_in(2)) layout.strides[dim] = rng.below(12);
    if (overlaps && rng.one_in(2)) layout.strides[dim] = rng.pick({0, 0, 1, 2});
  }
  if (rng.one_in(2)) layout.offset = rng.between(1, 5);
  return layout;
}

Input random_input(Rng& rng, const Dims& sizes, Overlap overlap) {
  const DType dtype = rng.pick(kDTypes);
  Layout layout = random_layout(rng, sizes, overlap);
  const int64_t slack = (layout.empty() ? layout.offset : 0) + rng.pick({0, 0, 1, 3});
  return make_input(dtype, std::move(layout), slack);
}

}  // namespace stridewise::conformance
