// The views of some of the elements, alone or in lists.
#include <algorithm>
#include <tuple>

#include "optimized/views/views.h"
#include "spec/ops.h"
#include "spec/rules/views/lists.h"
#include "spec/rules/views/ranges.h"
#include "spec/rules/views/windows.h"

namespace stridewise::optimized {
namespace {

using spec::Wide;

// The offset of the elements at `index` of `dim`.
int64_t offset_at(const Layout& layout, int64_t dim, int64_t index) {
  return spec::wrap_idle(layout.offset + Wide{index} * layout.strides[dim]);
}

void remove_dim(Layout& layout, int64_t dim) {
  layout.sizes.erase(layout.sizes.begin() + dim);
  layout.strides.erase(layout.strides.begin() + dim);
}

void append_dim(Layout& layout, int64_t size, int64_t stride) {
  layout.sizes.push_back(size);
  layout.strides.push_back(stride);
  spec::check_result(layout.sizes);
}

void keep_range(Layout& layout, int64_t dim, int64_t start, int64_t length) {
  layout.offset = offset_at(layout, dim, start);
  layout.sizes[dim] = length;
}

int64_t divide_rounding_up(int64_t dividend, int64_t divisor) {
  return dividend == 0 ? 0 : (dividend - 1) / divisor + 1;
}

// `count` consecutive ranges of `dim`, each cut short where the dimension ends.
template <class LengthOf>
TensorList pieces(const Tensor& self, int64_t dim, int64_t count, LengthOf length_of) {
  spec::check_list_length(count);
  TensorList items(count, self);
  int64_t start = 0;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t length = std::min(length_of(i), self.sizes()[dim] - start);
    keep_range(items[i].layout, dim, start, length);
    start += length;
  }
  return items;
}

TensorList equal_pieces(const Tensor& self, int64_t dim, int64_t length, int64_t count_if_empty) {
  const int64_t size = self.sizes()[dim];
  const int64_t count = size == 0 ? count_if_empty : divide_rounding_up(size, length);
  return pieces(self, dim, count, [length](int64_t) { return length; });
}

Tensor diagonal(const Tensor& self, int64_t offset, int64_t dim1, int64_t dim2) {
  std::tie(dim1, dim2) = spec::check_diagonal(self.rank(), dim1, dim2);
  const auto& [sizes, strides, origin] = self.layout;
  const int64_t length = offset >= 0 ? std::min(sizes[dim1], sizes[dim2] - offset)
                                     : std::min(sizes[dim1] + offset, sizes[dim2]);
  Tensor result = self;
  Layout& layout = result.layout;
  if (length > 0) {
    layout.offset =
        offset >= 0 ? offset_at(layout, dim2, offset) : offset_at(layout, dim1, -offset);
  }
  remove_dim(layout, std::max(dim1, dim2));
  remove_dim(layout, std::min(dim1, dim2));
  append_dim(layout, std::max<int64_t>(length, 0),
             spec::wrap_idle(Wide{strides[dim1]} + strides[dim2]));
  return result;
}

Tensor item_at(const TensorList& self, int64_t index) {
  return self[spec::check_item_at(std::ssize(self), index)];
}

}  // namespace

Tensor narrow(const Tensor& self, int64_t dim, int64_t start, int64_t length) {
  const spec::Position first = spec::check_narrow(self.sizes(), dim, start, length);
  Tensor result = self;
  keep_range(result.layout, first.dim, first.index, length);
  return result;
}

Tensor select(const Tensor& self, int64_t dim, int64_t index) {
  const spec::Position position = spec::check_select(self.sizes(), dim, index);
  Tensor result = self;
  result.layout.offset = offset_at(self.layout, position.dim, position.index);
  remove_dim(result.layout, position.dim);
  return result;
}

Tensor slice(const Tensor& self, int64_t dim, std::optional<int64_t> start,
             std::optional<int64_t> end, int64_t step) {
  const spec::Bounds bounds = spec::check_slice(self.sizes(), dim, start, end, step);
  Tensor result = self;
  keep_range(result.layout, bounds.dim, bounds.start,
             divide_rounding_up(bounds.end - bounds.start, step));
  int64_t& stride = result.layout.strides[bounds.dim];
  stride = spec::wrap_idle(Wide{stride} * step);
  return result;
}

Tensor unfold(const Tensor& self, int64_t dimension, int64_t size, int64_t step) {
  const int64_t dim = spec::check_unfold(self.sizes(), dimension, size, step);
  Tensor result = self;
  Layout& layout = result.layout;
  if (self.rank() == 0) {
    layout = spec::unfolded_scalar(self.layout, size);
    return result;
  }
  const int64_t stride = layout.strides[dim];
  layout.sizes[dim] = spec::check_size(Wide{(layout.sizes[dim] - size) / step} + 1);
  layout.strides[dim] = spec::wrap_idle(Wide{stride} * step);
  append_dim(layout, size, stride);
  return result;
}

TensorList unbind(const Tensor& self, int64_t dim) {
  dim = spec::check_unbind(self.sizes(), dim);
  Tensor first = self;
  remove_dim(first.layout, dim);
  TensorList items(self.sizes()[dim], first);
  for (int64_t i = 1; i < std::ssize(items); ++i) {
    items[i].layout.offset = offset_at(self.layout, dim, i);
  }
  return items;
}

TensorList split(const Tensor& self, const IntOrInts& split_size, int64_t dim) {
  if (const auto* lengths = std::get_if<Dims>(&split_size)) {
    return pieces(self, spec::check_split(self.layout, *lengths, dim), std::ssize(*lengths),
                  [lengths](int64_t i) { return (*lengths)[i]; });
  }
  const int64_t length = std::get<int64_t>(split_size);
  return equal_pieces(self, spec::check_split(self.sizes(), length, dim), length, 1);
}

TensorList chunk(const Tensor& self, int64_t chunks, int64_t dim) {
  dim = spec::check_chunk(self.sizes(), chunks, dim);
  return equal_pieces(self, dim, divide_rounding_up(self.sizes()[dim], chunks), chunks);
}

void implement_part_views(Backend& backend) {
  backend.implement(ops::narrow, narrow);
  backend.implement(ops::select, select);
  backend.implement(ops::slice, slice);
  backend.implement(ops::diagonal, diagonal);
  backend.implement(ops::unfold, unfold);
  backend.implement(ops::unbind, unbind);
  backend.implement(ops::split, split);
  backend.implement(ops::chunk, chunk);
  backend.implement(ops::item_at, item_at);
}

}  // namespace stridewise::optimized
