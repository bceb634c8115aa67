#include "conformance/suite/kernel_layouts.h"

#include <algorithm>

#include "conformance/suite/layouts.h"

namespace stridewise::conformance {
namespace {

Dims near_square(Rng& rng, int64_t elements) {
  int64_t side = 1;
  while (side * side < elements) ++side;
  const int64_t rows = std::max<int64_t>(rng.between(side * 3 / 4, side * 4 / 3), 1);
  return {rows, (elements + rows - 1) / rows};
}

Dims few_long_rows(Rng& rng, int64_t elements) {
  const int64_t rows = rng.between(2, 5);
  return {rows, elements / rows + 1};
}

Layout batched(Rng& rng, int64_t elements) {
  const int64_t batch = rng.between(2, 3);
  const Dims matrix = near_square(rng, elements / batch);
  Layout layout = packed_layout({batch, matrix[0], matrix[1]}, {0, 2, 1});
  layout.strides[0] += rng.pick({0, 1, 5});
  return layout;
}

Layout channels(Rng& rng, int64_t elements) {
  const int64_t batch = rng.between(1, 2);
  const int64_t count = rng.pick({2, 3, 3, 3, 4, 8});
  const Dims image = near_square(rng, elements / batch / count);
  const Dims sizes{batch, count, image[0] / 2 + 1, 2 * image[1] - rng.below(2)};
  return rng.one_in(2) ? row_major(sizes) : packed_layout(sizes, {0, 2, 3, 1});
}

Layout deep(Rng& rng, int64_t elements) {
  Dims sizes(rng.between(7, 9), 2);
  while (numel(sizes) < elements) ++sizes[rng.below(std::ssize(sizes))];
  return packed_layout(sizes, random_order(rng, std::ssize(sizes)));
}

}  // namespace

Layout with_pitch(Layout layout, int64_t gap) {
  if (layout.rank() == 0) return layout;
  Dims padded = layout.sizes;
  padded.back() += gap;
  layout.strides = row_major(padded).strides;
  return layout;
}

Layout kernel_layout(Rng& rng, KernelLayout kind, int64_t elements) {
  const bool coin = rng.one_in(2);
  const int64_t gap = rng.between(1, 3);
  switch (kind) {
    case KernelLayout::Packed:
      return row_major(coin ? Dims{elements} : near_square(rng, elements));
    case KernelLayout::Rows:
      return with_pitch(row_major((coin ? few_long_rows : near_square)(rng, elements)), gap);
    case KernelLayout::Transposed:
      return packed_layout(near_square(rng, elements), {1, 0});
    case KernelLayout::Batched:
      return batched(rng, elements);
    case KernelLayout::Channels:
      return channels(rng, elements);
    case KernelLayout::Tall:
      return coin ? with_pitch(row_major({elements / 2, 2}), 1)
                  : packed_layout({elements / 2, 2}, {1, 0});
    case KernelLayout::Deep:
      break;
  }
  return deep(rng, elements);
}

}  // namespace stridewise::conformance
