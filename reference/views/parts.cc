// The views of some of the elements, alone or in lists.
#include <algorithm>
#include <tuple>

#include "reference/views/mapping.h"
#include "reference/views/views.h"
#include "spec/ops.h"
#include "spec/rules/views/lists.h"
#include "spec/rules/views/ranges.h"
#include "spec/rules/views/windows.h"

namespace stridewise::reference {
namespace {

// Indices `start`, `start + step` and so on of `dim`.
Tensor view_of_range(const Tensor& self, int64_t dim, int64_t start, int64_t length,
                     int64_t step = 1) {
  Dims sizes = self.sizes();
  sizes[dim] = length;
  return view_through(self, sizes, [&](Index& index) { index[dim] = start + index[dim] * step; });
}

Tensor view_at(const Tensor& self, spec::Position position) {
  Dims sizes = self.sizes();
  sizes.erase(sizes.begin() + position.dim);
  return view_through(self, sizes, [&](Index& index) {
    index.insert(index.begin() + position.dim, position.index);
  });
}

TensorList pieces(const Tensor& self, int64_t dim, const Dims& lengths) {
  TensorList items;
  int64_t start = 0;
  for (const int64_t length : lengths) {
    items.push_back(view_of_range(self, dim, start, length));
    start += length;
  }
  return items;
}

TensorList equal_pieces(const Tensor& self, int64_t dim, int64_t length) {
  const int64_t size = self.sizes()[dim];
  spec::note_rounding(size, length);
  spec::check_list_length(spec::check_size(count_while([&](Wide i) { return i * length < size; })));
  Dims lengths;
  for (int64_t left = size; left > 0; left -= lengths.back()) {
    lengths.push_back(std::min(length, left));
  }
  return pieces(self, dim, lengths);
}

Tensor diagonal(const Tensor& self, int64_t offset, int64_t dim1, int64_t dim2) {
  std::tie(dim1, dim2) = spec::check_diagonal(self.rank(), dim1, dim2);
  const Wide row = offset < 0 ? -Wide{offset} : 0;
  const Wide column = row + offset;
  const int64_t length = spec::check_size(count_while(
      [&](Wide i) { return row + i < self.sizes()[dim1] && column + i < self.sizes()[dim2]; }));
  cite(spec::kDiagonalElements, "the diagonal has length {}", length);
  Dims sizes;
  for (int64_t dim = 0; dim < self.rank(); ++dim) {
    if (dim != dim1 && dim != dim2) sizes.push_back(self.sizes()[dim]);
  }
  sizes.push_back(length);
  Tensor result = view_through(self, sizes, [&](Index& index) {
    const Wide i = index.back();
    index.pop_back();
    index.insert(index.begin() + std::min(dim1, dim2), 0);
    index.insert(index.begin() + std::max(dim1, dim2), 0);
    index[dim1] = length == 0 ? i : row + i;
    index[dim2] = length == 0 ? i : column + i;
  });
  if (length == 0) cite(spec::kDiagonalMissed);
  return result;
}

Tensor unfold(const Tensor& self, int64_t dimension, int64_t size, int64_t step) {
  const int64_t dim = spec::check_unfold(self.sizes(), dimension, size, step);
  cite(spec::kUnfoldElements);
  if (self.rank() == 0) return self.with(spec::unfolded_scalar(self.layout, size));
  Dims sizes = self.sizes();
  sizes[dim] =
      spec::check_size(count_while([&](Wide i) { return i * step + size <= self.sizes()[dim]; }));
  sizes.push_back(size);
  return view_through(self, sizes, [&](Index& index) {
    index[dim] = index[dim] * step + index.back();
    index.pop_back();
  });
}

TensorList split(const Tensor& self, const IntOrInts& split_size, int64_t dim) {
  if (const auto* lengths = std::get_if<Dims>(&split_size)) {
    dim = spec::check_split(self.layout, *lengths, dim);
    cite(spec::kSplitListedPieces);
    if (lengths->empty()) cite(spec::kSplitNoPieces);
    return pieces(self, dim, *lengths);
  }
  const int64_t length = std::get<int64_t>(split_size);
  dim = spec::check_split(self.sizes(), length, dim);
  cite(spec::kSplitEqualPieces);
  if (self.sizes()[dim] > 0) return equal_pieces(self, dim, length);
  cite(spec::kSplitEmptyDim);
  return pieces(self, dim, Dims(1, 0));
}

TensorList chunk(const Tensor& self, int64_t chunks, int64_t dim) {
  dim = spec::check_chunk(self.sizes(), chunks, dim);
  const int64_t size = self.sizes()[dim];
  const int64_t length = spec::check_size(count_while([&](Wide i) { return i * chunks < size; }));
  cite(spec::kChunkPieces, "the length is {}", length);
  spec::note_rounding(size, chunks);
  if (size > 0) return equal_pieces(self, dim, length);
  spec::check_list_length(chunks);
  cite(spec::kChunkEmptyDim);
  return pieces(self, dim, Dims(chunks, 0));
}

Tensor item_at(const TensorList& self, int64_t index) {
  const Tensor& item = self[spec::check_item_at(std::ssize(self), index)];
  cite(spec::kItemAtItem);
  cite_idle_strides(item.sizes());
  return item;
}

}  // namespace

Tensor narrow(const Tensor& self, int64_t dim, int64_t start, int64_t length) {
  const spec::Position first = spec::check_narrow(self.sizes(), dim, start, length);
  cite(spec::kNarrowElements, "indices [{}, {}) of dimension {}", first.index, first.index + length,
       first.dim);
  return view_of_range(self, first.dim, first.index, length);
}

Tensor select(const Tensor& self, int64_t dim, int64_t index) {
  const spec::Position position = spec::check_select(self.sizes(), dim, index);
  cite(spec::kSelectElements, "index {} of dimension {}", position.index, position.dim);
  return view_at(self, position);
}

Tensor slice(const Tensor& self, int64_t dim, std::optional<int64_t> start,
             std::optional<int64_t> end, int64_t step) {
  const spec::Bounds bounds = spec::check_slice(self.sizes(), dim, start, end, step);
  const int64_t length =
      spec::check_size(count_while([&](Wide i) { return bounds.start + i * step < bounds.end; }));
  cite(spec::kSliceElements, "steps of {} meet {} of the indices [{}, {}) of dimension {}", step,
       length, bounds.start, bounds.end, bounds.dim);
  spec::note_rounding(bounds.end - bounds.start, step);
  return view_of_range(self, bounds.dim, bounds.start, length, step);
}

TensorList unbind(const Tensor& self, int64_t dim) {
  dim = spec::check_unbind(self.sizes(), dim);
  cite(spec::kUnbindItems);
  TensorList items;
  for (int64_t i = 0; i < self.sizes()[dim]; ++i) items.push_back(view_at(self, {dim, i}));
  return items;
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

}  // namespace stridewise::reference
