// `as_strided` and `view_dtype`.
#include "spec/rules/views/reinterpret.h"

#include <utility>

#include "reference/storage.h"
#include "reference/views/mapping.h"
#include "reference/views/views.h"
#include "spec/ops.h"

namespace stridewise::reference {
namespace {

Tensor as_strided(const Tensor& self, const Dims& size, const Dims& stride,
                  std::optional<int64_t> storage_offset) {
  Tensor result = self.with(spec::check_as_strided(self.layout, size, stride, storage_offset));
  spec::check_in_storage(result);
  cite(spec::kAsStridedElements);
  cite_idle_strides(size);
  cite_vast_sizes(size);
  if (result.layout.empty()) cite(spec::kAsStridedEmpty);
  if (self.layout.empty() && !storage_offset) cite(spec::kAsStridedIdleOffset);
  return result;
}

Tensor view_dtype(const Tensor& self, DType dtype) {
  const int64_t old_width = element_size(self.dtype);
  const int64_t new_width = element_size(dtype);
  Tensor result{dtype, self.layout, self.storage};
  if (old_width == new_width) {
    cite(spec::kViewDTypeSameWidth);
    cite_idle_strides(self.sizes());
  } else {
    spec::check_view_dtype(self, dtype);
    cite(spec::kViewDTypeRows, "elements of {} bytes become elements of {}", old_width, new_width);
    Dims sizes = self.sizes();
    sizes.back() = spec::check_size(Wide{sizes.back()} * old_width / new_width);
    result.layout = layout_through(sizes, [&](Index& index) {
      const Wide byte_in_row = std::exchange(index.back(), 0) * new_width;
      return (wide_address(self.layout, index) * old_width + byte_in_row) / new_width;
    });
  }
  if (dtype != self.dtype) static_cast<SparseStorage&>(*self.storage).open_approximate_bytes();
  return result;
}

}  // namespace

void implement_reinterpreting_views(Backend& backend) {
  backend.implement(ops::as_strided, as_strided);
  backend.implement(ops::view_dtype, view_dtype);
}

}  // namespace stridewise::reference
