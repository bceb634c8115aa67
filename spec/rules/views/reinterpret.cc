#include "spec/rules/views/reinterpret.h"

#include <algorithm>

namespace stridewise::spec {
namespace {

bool none_negative(const Dims& numbers) {
  return numbers.empty() || std::ranges::min(numbers) >= 0;
}

}  // namespace

Layout check_as_strided(const Layout& input, const Dims& size, const Dims& stride,
                        std::optional<int64_t> storage_offset) {
  const int64_t offset = storage_offset.value_or(input.offset);
  check_not_far_negative(size);
  check_not_far_negative(stride);
  require(size.size() == stride.size(), kAsStridedSameLength);
  require(none_negative(stride), kAsStridedStridesNotNegative, stride);
  require(offset >= 0, kAsStridedOffsetNotNegative, offset);
  require(none_negative(size), kAsStridedSizesNotNegative, size);
  return {size, stride, offset};
}

void check_in_storage(const Tensor& view) {
  const auto& [sizes, strides, offset] = view.layout;
  const int64_t width = element_size(view.dtype);
  const std::optional<int64_t> needed = storage_needed(view.layout);
  int64_t bytes = 0;
  const bool fits = needed && !__builtin_mul_overflow(*needed, width, &bytes);
  require(fits, kAsStridedReachFits, sizes,
          fits || strides.empty() ? "" : " and strides=" + to_string(strides));
  const int64_t available = view.storage->size();
  require(bytes <= available, kAsStridedInBounds, sizes, strides, offset, width, bytes, available);
  check_result(sizes);
}

void check_view_dtype(const Tensor& self, DType dtype) {
  const auto& [sizes, strides, offset] = self.layout;
  const std::string_view from = aten_name(self.dtype);
  const std::string_view to = aten_name(dtype);
  const int64_t ratio = element_size(dtype) / element_size(self.dtype);
  require(!sizes.empty(), kViewDTypeHasDims, from, to);
  if (ratio > 1) {
    require(sizes.back() % ratio == 0, kViewDTypeWholeElements, ratio, from, to, sizes.back());
    require(offset % ratio == 0, kViewDTypeOffsetAligned, ratio, from, to, offset);
  }
  require(strides.back() == 1, kViewDTypeLastStride, from, to, strides.back());
  for (int64_t dim = 0; ratio > 1 && dim < self.rank() - 1; ++dim) {
    require(strides[dim] % ratio == 0, kViewDTypeStridesAligned, dim, ratio, from, to,
            strides[dim]);
  }
}

}  // namespace stridewise::spec
