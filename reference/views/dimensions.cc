// The views that reorder, remove, add or repeat whole dimensions.
#include <algorithm>
#include <numeric>

#include "reference/views/mapping.h"
#include "reference/views/views.h"
#include "spec/ops.h"
#include "spec/rules/views/reorder.h"
#include "spec/rules/views/unit_dims.h"

namespace stridewise::reference {
namespace {

Dims all_dims(const Tensor& tensor) {
  Dims dims(tensor.rank());
  std::iota(dims.begin(), dims.end(), 0);
  return dims;
}

// The view whose dimension i is dimension `dims[i]` of `self`. Those left out stay at index 0.
Tensor view_of_dims(const Tensor& self, const Dims& dims) {
  Dims sizes;
  for (const int64_t dim : dims) sizes.push_back(self.sizes()[dim]);
  return view_through(self, sizes, [&](Index& index) {
    Index source(self.rank(), 0);
    for (std::size_t i = 0; i < dims.size(); ++i) source[dims[i]] = index[i];
    index = source;
  });
}

Tensor alias(const Tensor& self) {
  cite(spec::kAliasElements);
  cite_idle_strides(self.sizes());
  return self;
}

Tensor permute(const Tensor& self, const Dims& dims) {
  const Dims order = spec::check_permute(self.rank(), dims);
  cite(spec::kPermuteElements, "the new order of the dimensions is {}", order);
  return view_of_dims(self, order);
}

Tensor movedim(const Tensor& self, const IntOrInts& source, const IntOrInts& destination) {
  const spec::Moves moves = spec::check_movedim(self.rank(), source, destination);
  Dims order;
  for (const int64_t dim : all_dims(self)) {
    if (std::ranges::count(moves.source, dim) == 0) order.push_back(dim);
  }
  for (const int64_t place : all_dims(self)) {
    for (std::size_t i = 0; i < moves.source.size(); ++i) {
      if (moves.destination[i] == place) order.insert(order.begin() + place, moves.source[i]);
    }
  }
  cite(spec::kMovedimElements, "the new order of the dimensions is {}", order);
  return view_of_dims(self, order);
}

Tensor squeeze(const Tensor& self, std::optional<int64_t> dim) {
  if (dim) dim = spec::wrap_dim(*dim, self.rank());
  Dims kept;
  for (const int64_t each : all_dims(self)) {
    const int64_t size = self.sizes()[each];
    if (size != 1 && each == dim) cite(spec::kSqueezeOtherSize, "its size is {}", size);
    if (size != 1 || each != dim.value_or(each)) kept.push_back(each);
  }
  cite(spec::kSqueezeElements, "dimensions {} remain", kept);
  return view_of_dims(self, kept);
}

Tensor expand(const Tensor& self, const Dims& size) {
  const Dims sizes = spec::expanded_shape(self, size);
  cite(spec::kExpandElements, "{} becomes {}", self.sizes(), sizes);
  const int64_t added = std::ssize(sizes) - self.rank();
  Tensor result = view_through(self, sizes, [&](Index& index) {
    index.erase(index.begin(), index.begin() + added);
    for (int64_t dim = 0; dim < self.rank(); ++dim) {
      if (sizes[added + dim] != self.sizes()[dim]) index[dim] = 0;
    }
  });
  spec::set_new_unit_strides(self.rank(), result.layout);
  return result;
}

}  // namespace

Tensor transpose(const Tensor& self, int64_t dim0, int64_t dim1) {
  dim0 = spec::wrap_dim(dim0, self.rank());
  dim1 = spec::wrap_dim(dim1, self.rank());
  cite(spec::kTransposeElements, "dimensions {} and {} change places", dim0, dim1);
  Dims dims = all_dims(self);
  if (dim0 != dim1) std::swap(dims[dim0], dims[dim1]);
  return view_of_dims(self, dims);
}

Tensor unsqueeze(const Tensor& self, int64_t dim) {
  dim = spec::wrap_dim(dim, self.rank() + 1);
  cite(spec::kUnsqueezeElements, "the new dimension is {}", dim);
  Dims sizes = self.sizes();
  sizes.insert(sizes.begin() + dim, 1);
  Tensor result =
      view_through(self, sizes, [&](Index& index) { index.erase(index.begin() + dim); });
  result.layout.strides[dim] = spec::unsqueezed_stride(self.layout, dim);
  return result;
}

void implement_dimension_views(Backend& backend) {
  backend.implement(ops::alias, alias);
  backend.implement(ops::transpose, transpose);
  backend.implement(ops::permute, permute);
  backend.implement(ops::movedim, movedim);
  backend.implement(ops::squeeze, squeeze);
  backend.implement(ops::unsqueeze, unsqueeze);
  backend.implement(ops::expand, expand);
}

}  // namespace stridewise::reference
