#include "spec/rules/nested/shapes.h"

#include <algorithm>

namespace stridewise::spec {
namespace {

// "(3, j0, 4)", as PyTorch prints it.
std::string symbolic_shape(const Jagged& self) {
  std::string text = fmt::format("({}", self.batch());
  for (int64_t dim = 1; dim < self.rank(); ++dim) {
    text += dim == self.ragged_dim ? ", j0" : fmt::format(", {}", self.values.sizes()[dim - 1]);
  }
  return text + ")";
}

}  // namespace

std::pair<int64_t, int64_t> check_transpose(const StridedNested& self, int64_t dim0, int64_t dim1) {
  dim0 = wrap_dim(dim0, self.rank());
  dim1 = wrap_dim(dim1, self.rank());
  require(dim0 > 0 || dim1 > 0, kNestedTransposeBatchItself);
  require(dim0 > 0 && dim1 > 0, kNestedTransposeStridedBatch);
  return {dim0 - 1, dim1 - 1};
}

std::pair<int64_t, int64_t> check_transpose(const Jagged& self, int64_t dim0, int64_t dim1) {
  dim0 = wrap_dim(dim0, self.rank());
  dim1 = wrap_dim(dim1, self.rank());
  const bool spares_batch = dim0 > 0 && dim1 > 0;
  require(spares_batch || std::max(dim0, dim1) != self.ragged_dim, kNestedTransposeBatchRagged);
  require(spares_batch, kNestedTransposeJaggedBatch);
  return {dim0 - 1, dim1 - 1};
}

int64_t check_unsqueeze(const StridedNested& self, int64_t dim) {
  dim = wrap_dim(dim, self.rank() + 1);
  require(dim > 0, kNestedUnsqueezeStridedBatch);
  return dim - 1;
}

int64_t check_unsqueeze(const Jagged& self, int64_t dim) {
  dim = wrap_dim(dim, self.rank() + 1);
  require(dim > 0, kNestedUnsqueezeJaggedBatch);
  return dim - 1;
}

void check_strided_shape(std::string_view op, int64_t batch, const Dims& shape) {
  check_not_far_negative(shape);
  require(!shape.empty(), kNestedViewHasBatch);
  require(batch > 0, kNestedViewNotEmpty);
  require(shape[0] == batch, kNestedViewSameBatch, op);
}

Dims component_shape(const Dims& shape, const Dims& sizes) {
  Dims result(shape.begin() + 1, shape.end());
  const bool grows = result.size() > sizes.size();
  int64_t in_old_places = 0;
  int64_t in_new_places = 0;
  for (std::size_t dim = 0; dim < result.size(); ++dim) {
    require(result[dim] >= -1, kNestedViewNotNegative, result[dim]);
    if (result[dim] != -1) continue;
    const bool is_old = dim < sizes.size();
    const int64_t count = ++(is_old ? in_old_places : in_new_places);
    require(!grows || count == 1, kNestedViewOneKept);
    if (is_old) result[dim] = sizes[dim];
  }
  require(in_new_places == 0, kNestedViewNothingToKeep);
  const std::optional<int64_t> count = checked_numel(result);
  require(count.has_value(), kNestedViewSizesFit, shape);
  require(*count == numel(sizes), kNestedViewSameCount, shape, numel(sizes));
  check_result(result);
  return result;
}

Dims values_shape(const Jagged& self, const Dims& shape) {
  if (self.ragged_dim != 1) refuse(kNestedViewRaggedFirst, symbolic_shape(self), shape);
  accept(kNestedViewRaggedFirst);
  if (shape.size() < 3 || (shape[0] != self.batch() && shape[0] != -1) || shape[1] != -1) {
    refuse(kNestedViewJaggedShape, symbolic_shape(self), shape);
  }
  accept(kNestedViewJaggedShape);
  Dims result(shape.begin() + 1, shape.end());
  result[0] = self.values.sizes()[0];
  return result;
}

}  // namespace stridewise::spec
