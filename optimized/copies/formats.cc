#include "optimized/copies/formats.h"

#include <algorithm>

#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/formats.h"

namespace stridewise::optimized {

bool is_contiguous(const Layout& layout, MemoryFormat format) {
  const int64_t rank = layout.rank();
  if (!spec::has_rank_for(format, rank)) return false;
  int64_t expected = 1;
  for (int64_t place = 0; place < rank; ++place) {
    const int64_t dim = spec::dim_at(format, rank, place);
    if (layout.sizes[dim] != 1 && layout.strides[dim] != expected) {
      return !spec::is_channels_last(format) && layout.empty();
    }
    expected = wrapping_mul(expected, layout.sizes[dim]);
  }
  return true;
}

bool is_non_overlapping_and_dense(const Layout& layout) {
  if (is_contiguous(layout)) return true;
  Dims dims;
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    if (layout.sizes[dim] > 1) dims.push_back(dim);
  }
  std::ranges::sort(dims, {}, [&](int64_t dim) { return layout.strides[dim]; });
  int64_t expected = 1;
  for (const int64_t dim : dims) {
    if (layout.strides[dim] != expected) return false;
    expected *= layout.sizes[dim];
  }
  return true;
}

Layout like_layout(const Layout& input, DType dtype, MemoryFormat format, Preserve edition) {
  if (format == MemoryFormat::Preserve) {
    if (is_non_overlapping_and_dense(input))
      return spec::check_strided(input.sizes, input.strides, dtype);
    if (edition == Preserve::Permutation) {
      const Dims order = spec::order_by_stride(input.sizes, {&input.strides, 1});
      return spec::check_strided(input.sizes, spec::packed_strides(input.sizes, order), dtype);
    }
    format = spec::suggested_format(input);
  }
  return spec::check_new_tensor(input.sizes, dtype, format);
}

}  // namespace stridewise::optimized
