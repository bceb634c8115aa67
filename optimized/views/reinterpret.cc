// `as_strided` and `view_dtype`.
#include "spec/rules/views/reinterpret.h"

#include "optimized/views/views.h"
#include "spec/ops.h"

namespace stridewise::optimized {
namespace {

Tensor as_strided(const Tensor& self, const Dims& size, const Dims& stride,
                  std::optional<int64_t> storage_offset) {
  Tensor result{self.dtype, spec::check_as_strided(self.layout, size, stride, storage_offset),
                self.storage};
  spec::check_in_storage(result);
  return result;
}

Tensor view_dtype(const Tensor& self, DType dtype) {
  Tensor result{dtype, self.layout, self.storage};
  const int64_t old_width = element_size(self.dtype);
  const int64_t new_width = element_size(dtype);
  if (old_width == new_width) return result;
  spec::check_view_dtype(self, dtype);
  const auto rescaled = [&](int64_t count) -> spec::Wide {
    if (new_width > old_width) return count / (new_width / old_width);
    return spec::Wide{count} * (old_width / new_width);
  };
  Layout& layout = result.layout;
  layout.sizes.back() = spec::check_size(rescaled(layout.sizes.back()));
  for (int64_t dim = 0; dim < layout.rank() - 1; ++dim) {
    layout.strides[dim] = spec::wrap_idle(rescaled(layout.strides[dim]));
  }
  layout.offset = spec::wrap_idle(rescaled(layout.offset));
  spec::check_result(layout.sizes);
  return result;
}

}  // namespace

void implement_reinterpreting_views(Backend& backend) {
  backend.implement(ops::as_strided, as_strided);
  backend.implement(ops::view_dtype, view_dtype);
}

}  // namespace stridewise::optimized
