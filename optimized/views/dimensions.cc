// The views that reorder, remove, add or repeat whole dimensions.
#include <bitset>

#include "optimized/views/views.h"
#include "spec/ops.h"
#include "spec/rules/views/reorder.h"
#include "spec/rules/views/unit_dims.h"

namespace stridewise::optimized {
namespace {

Tensor reordered(const Tensor& self, const Dims& order) {
  Tensor result = self;
  for (std::size_t dim = 0; dim < order.size(); ++dim) {
    result.layout.sizes[dim] = self.layout.sizes[order[dim]];
    result.layout.strides[dim] = self.layout.strides[order[dim]];
  }
  spec::check_result(result.sizes());
  return result;
}

Tensor alias(const Tensor& self) { return self; }

Tensor permute(const Tensor& self, const Dims& dims) {
  return reordered(self, spec::check_permute(self.rank(), dims));
}

Tensor movedim(const Tensor& self, const IntOrInts& source, const IntOrInts& destination) {
  const spec::Moves moves = spec::check_movedim(self.rank(), source, destination);
  Dims order(self.rank(), -1);
  std::bitset<kMaxRank> moved;
  for (std::size_t i = 0; i < moves.source.size(); ++i) {
    order[moves.destination[i]] = moves.source[i];
    moved[moves.source[i]] = true;
  }
  int64_t next = 0;
  for (int64_t& dim : order) {
    if (dim >= 0) continue;
    while (moved[next]) ++next;
    dim = next++;
  }
  return reordered(self, order);
}

Tensor squeeze(const Tensor& self, std::optional<int64_t> dim) {
  if (dim) dim = spec::wrap_dim(*dim, self.rank());
  Tensor result{self.dtype, {.offset = self.layout.offset}, self.storage};
  for (int64_t each = 0; each < self.rank(); ++each) {
    if (self.layout.sizes[each] == 1 && (!dim || *dim == each)) continue;
    result.layout.sizes.push_back(self.layout.sizes[each]);
    result.layout.strides.push_back(self.layout.strides[each]);
  }
  return result;
}

}  // namespace

Tensor transpose(const Tensor& self, int64_t dim0, int64_t dim1) {
  dim0 = spec::wrap_dim(dim0, self.rank());
  dim1 = spec::wrap_dim(dim1, self.rank());
  Tensor result = self;
  if (dim0 != dim1) {
    std::swap(result.layout.sizes[dim0], result.layout.sizes[dim1]);
    std::swap(result.layout.strides[dim0], result.layout.strides[dim1]);
    spec::check_result(result.sizes());
  }
  return result;
}

Tensor unsqueeze(const Tensor& self, int64_t dim) {
  dim = spec::wrap_dim(dim, self.rank() + 1);
  Tensor result = self;
  Layout& layout = result.layout;
  layout.sizes.insert(layout.sizes.begin() + dim, 1);
  layout.strides.insert(layout.strides.begin() + dim, spec::unsqueezed_stride(self.layout, dim));
  spec::check_result(layout.sizes);
  return result;
}

Tensor expand(const Tensor& self, const Dims& size) {
  Tensor result{self.dtype,
                {spec::expanded_shape(self, size), Dims(size.size(), 0), self.layout.offset},
                self.storage};
  Layout& layout = result.layout;
  const int64_t added = layout.rank() - self.rank();
  for (int64_t dim = 0; dim < self.rank(); ++dim) {
    if (layout.sizes[added + dim] == self.layout.sizes[dim]) {
      layout.strides[added + dim] = self.layout.strides[dim];
    }
  }
  spec::set_new_unit_strides(self.rank(), layout);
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

}  // namespace stridewise::optimized
