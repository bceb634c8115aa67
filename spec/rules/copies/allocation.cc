#include "spec/rules/copies/allocation.h"

#include <algorithm>

#include "spec/rules/common.h"
#include "spec/rules/views/result.h"

namespace stridewise::spec {
namespace {

// PyTorch counts in uint64, where a negative number is huge, and remembers any overflow.
class Count {
 public:
  explicit Count(int64_t start) : value_(start) {}

  Count& times(int64_t factor) {
    overflowed_ |= __builtin_mul_overflow(value_, static_cast<std::uint64_t>(factor), &value_);
    return *this;
  }
  Count& plus(const Count& other) {
    overflowed_ |= __builtin_add_overflow(value_, other.value_, &value_) || other.overflowed_;
    return *this;
  }
  bool fits() const { return !overflowed_ && value_ <= INT64_MAX; }

 private:
  std::uint64_t value_;
  bool overflowed_ = false;
};

// The stride that follows on from the dimension after `dim`.
int64_t next_stride(const Layout& layout, int64_t dim) {
  if (dim == layout.rank() - 1) return 1;
  int64_t stride = 0;
  const int64_t size = std::max<int64_t>(layout.sizes[dim + 1], 1);
  require(!__builtin_mul_overflow(layout.strides[dim + 1], size, &stride), kNewStridesFit);
  return stride;
}

}  // namespace

void check_packed_bytes(const Dims& sizes, int64_t offset, DType dtype) {
  Count count(1);
  for (const int64_t size : sizes) count.times(size);
  require(count.plus(Count(offset)).times(element_size(dtype)).fits(), kStorageFits, sizes);
}

Layout check_row_major(const Dims& sizes) {
  Layout layout{sizes, Dims(sizes.size())};
  for (int64_t dim = layout.rank() - 1; dim >= 0; --dim)
    layout.strides[dim] = next_stride(layout, dim);
  return layout;
}

void replace_negative_strides(Layout& layout) {
  for (int64_t dim = layout.rank() - 1; dim >= 0; --dim) {
    if (layout.strides[dim] >= 0) continue;
    cite(kNewNegativeStride, "dimension {} has stride {}", dim, layout.strides[dim]);
    layout.strides[dim] = next_stride(layout, dim);
  }
}

Layout check_strided(const Dims& sizes, const Dims& strides, DType dtype) {
  Layout layout{sizes, strides};
  Count span(1);
  for (int64_t dim = 0; dim < layout.rank(); ++dim)
    span.plus(Count(strides[dim]).times(sizes[dim] - 1));
  const bool empty = std::ranges::find(sizes, 0) != sizes.end();
  require(empty || span.times(element_size(dtype)).fits(), kNewSpanFits, sizes, strides);
  replace_negative_strides(layout);
  check_result(sizes);
  return layout;
}

Layout check_empty_strided(const Dims& sizes, const Dims& strides, DType dtype) {
  check_not_far_negative(sizes);
  check_not_far_negative(strides);
  for (const int64_t size : sizes) require(size >= 0, kSizesNotNegative, size, sizes);
  require(sizes.size() == strides.size(), kEmptyStridedRank, sizes.size(), strides.size());
  cite(kEmptyStridedLayout);
  return check_strided(sizes, strides, dtype);
}

}  // namespace stridewise::spec
