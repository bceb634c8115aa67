#include "spec/layout.h"

#include <fmt/format.h>

#include <algorithm>

namespace stridewise {

std::optional<int64_t> checked_numel(const Dims& sizes) {
  std::uint64_t product = 1;
  for (const int64_t size : sizes) {
    if (__builtin_mul_overflow(product, static_cast<std::uint64_t>(size), &product)) {
      return std::nullopt;
    }
  }
  if (product > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(product);
}

Layout row_major(Dims sizes) {
  Layout layout{.sizes = std::move(sizes)};
  layout.strides.resize(layout.sizes.size());
  int64_t stride = 1;
  for (int64_t dim = layout.rank() - 1; dim >= 0; --dim) {
    layout.strides[dim] = stride;
    stride = wrapping_mul(stride, std::max<int64_t>(layout.sizes[dim], 1));
  }
  return layout;
}

std::optional<int64_t> storage_needed(const Layout& layout) {
  if (std::ranges::count(layout.sizes, 0) > 0) return 0;
  int64_t end = 0;
  bool overflow = __builtin_add_overflow(layout.offset, 1, &end);
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    int64_t reach = 0;
    overflow |= __builtin_mul_overflow(layout.sizes[dim] - 1, layout.strides[dim], &reach);
    overflow |= __builtin_add_overflow(end, reach, &end);
  }
  if (overflow) return std::nullopt;
  return end;
}

std::string to_string(const Dims& dims) { return fmt::format("[{}]", fmt::join(dims, ", ")); }

std::string to_string(const Layout& layout) {
  std::string text =
      fmt::format("({}):({})", fmt::join(layout.sizes, ","), fmt::join(layout.strides, ","));
  if (layout.offset != 0) text += fmt::format("{:+}", layout.offset);
  return text;
}

}  // namespace stridewise
