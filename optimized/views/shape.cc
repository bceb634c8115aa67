// `view`, `reshape`, `flatten` and `unflatten`.
#include "spec/rules/views/shape.h"

#include "optimized/views/views.h"
#include "spec/ops.h"

namespace stridewise::optimized {
namespace {

// Gives `view`, which has its sizes, the strides and offset that make it a view of `input`, if
// there are any. It walks both shapes from the end, comparing the elements that each has covered.
bool fit_view(const Layout& input, Layout& view) {
  if (input.empty()) {
    view = spec::empty_view(input, view.sizes);
    return true;
  }
  view.offset = input.offset;
  view.strides.resize(view.sizes.size());
  int64_t old_dim = input.rank();
  int64_t old_covered = 1;
  int64_t new_covered = 1;
  int64_t stride = 0;
  int64_t chunk_end = 0;  // The stride that an old dimension needs to continue the chunk.
  for (int64_t dim = view.rank() - 1; dim >= 0; --dim) {
    bool may_start_chunk = old_covered == new_covered;
    new_covered *= view.sizes[dim];
    while (old_covered < new_covered) {
      const int64_t old_size = input.sizes[--old_dim];
      if (old_size == 1) continue;
      if (may_start_chunk) {
        stride = input.strides[old_dim];
        may_start_chunk = false;
      } else if (input.strides[old_dim] != chunk_end) {
        return false;
      }
      old_covered *= old_size;
      chunk_end = wrapping_mul(old_size, input.strides[old_dim]);
    }
    view.strides[dim] = stride;
    stride = wrapping_mul(stride, view.sizes[dim]);
  }
  spec::set_unit_strides(input, view);
  return true;
}

Tensor row_major_copy(Device& device, const Tensor& self, Dims sizes) {
  spec::check_allocation(self.sizes(), self.dtype);
  Tensor copy = allocate(device, self.dtype, row_major(self.sizes()));
  device.copy(copy, self);
  copy.layout = row_major(std::move(sizes));
  return copy;
}

Tensor flatten(Device& device, const Tensor& self, int64_t start_dim, int64_t end_dim) {
  const spec::DimRange range = spec::check_flatten(self.sizes(), start_dim, end_dim);
  if (self.rank() > 0 && range.first == range.last) return self;
  return reshape(device, self, spec::flattened_shape(self.sizes(), range));
}

Tensor unflatten(const Tensor& self, int64_t dim, const Dims& sizes) {
  return view(self, spec::unflattened_shape(self.sizes(), dim, sizes));
}

}  // namespace

std::optional<Layout> view_layout(const Layout& input, const Dims& sizes) {
  Layout view{.sizes = sizes};
  if (!fit_view(input, view)) return std::nullopt;
  return view;
}

Tensor view(const Tensor& self, const Dims& size) {
  Tensor result{self.dtype, {.sizes = spec::infer_shape(size, self.numel())}, self.storage};
  require(fit_view(self.layout, result.layout), spec::kViewChunks);
  return result;
}

Tensor reshape(Device& device, const Tensor& self, const Dims& shape) {
  Tensor result{self.dtype, {.sizes = spec::infer_shape(shape, self.numel())}, self.storage};
  if (!fit_view(self.layout, result.layout)) {
    result = row_major_copy(device, self, std::move(result.layout.sizes));
  }
  return result;
}

void implement_shape_views(Backend& backend, Device& device) {
  backend.implement(ops::view, view);
  backend.implement(ops::reshape, device, reshape);
  backend.implement(ops::flatten, device, flatten);
  backend.implement(ops::unflatten, unflatten);
}

}  // namespace stridewise::optimized
