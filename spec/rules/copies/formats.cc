#include "spec/rules/copies/formats.h"

#include <algorithm>

#include "spec/rules/copies/allocation.h"

namespace stridewise::spec {
namespace {

enum class Move : std::uint8_t { Stop, Swap, PassOver };

Move compare(const Dims& sizes, std::span<const Dims> operands, int64_t other, int64_t placing) {
  for (const Dims& strides : operands) {
    if (strides[other] == 0 || strides[placing] == 0) {
      cite(kOrderZeroStride, "dimension {} has stride 0", strides[other] == 0 ? other : placing);
    } else if (strides[other] != strides[placing]) {
      return strides[other] < strides[placing] ? Move::Stop : Move::Swap;
    } else {
      cite(kOrderTies, "dimensions {} and {} have equal strides", placing, other);
      if (sizes[other] > sizes[placing]) return Move::Swap;
    }
  }
  return Move::PassOver;
}

bool looks_like(const Layout& layout, MemoryFormat format) {
  if (!has_rank_for(format, layout.rank()) || layout.empty() || layout.strides[1] == 0)
    return false;
  int64_t bound = 0;
  for (const int64_t dim : format_order(format, layout.rank())) {
    if (layout.strides[dim] < bound || (dim == 0 && bound == layout.strides[1])) return false;
    bound = wrapping_mul(layout.strides[dim], layout.sizes[dim]);
  }
  return true;
}

}  // namespace

Dims format_order(MemoryFormat format, int64_t rank) {
  Dims order(rank);
  for (int64_t place = 0; place < rank; ++place) order[place] = dim_at(format, rank, place);
  return order;
}

Dims order_by_stride(const Dims& sizes, std::span<const Dims> operands) {
  cite(kOrderByStride);
  Dims order = format_order(MemoryFormat::Contiguous, std::ssize(sizes));
  for (int64_t start = 1; start < std::ssize(order); ++start) {
    int64_t place = start;
    for (int64_t before = start - 1; before >= 0; --before) {
      const Move move = compare(sizes, operands, order[before], order[place]);
      if (move == Move::Stop) break;
      if (move == Move::PassOver) continue;
      std::swap(order[before], order[place]);
      place = before;
    }
  }
  return order;
}

Dims packed_strides(const Dims& sizes, const Dims& order, int64_t unit) {
  Dims strides(sizes.size());
  for (const int64_t dim : order) {
    strides[dim] = unit;
    unit = wrapping_mul(unit, sizes[dim]);
  }
  return strides;
}

MemoryFormat suggested_format(const Layout& layout) {
  const MemoryFormat candidate =
      layout.rank() == 4 ? MemoryFormat::ChannelsLast : MemoryFormat::ChannelsLast3d;
  return looks_like(layout, candidate) ? candidate : MemoryFormat::Contiguous;
}

Layout check_format(const Dims& sizes, MemoryFormat format) {
  cite(kFormatOrder, "the format is {}", format);
  if (std::ranges::any_of(sizes, [](int64_t size) { return size <= 1; })) cite(kFormatIdleStrides);
  if (!is_channels_last(format)) return check_row_major(sizes);
  const auto rank = std::ssize(sizes);
  require(has_rank_for(format, rank), kFormatRank, channels_last_rank(format), format);
  Layout layout{sizes, packed_strides(sizes, format_order(format, rank))};
  replace_negative_strides(layout);
  return layout;
}

Layout check_new_tensor(const Dims& sizes, DType dtype, MemoryFormat format) {
  check_packed_bytes(sizes, 0, dtype);
  // PyTorch makes the row-major strides first, whatever the format.
  if (is_channels_last(format)) check_row_major(sizes);
  return check_format(sizes, format);
}

}  // namespace stridewise::spec
