#include "spec/rules/nested/indexing.h"

namespace stridewise::spec {

Position check_strided_select(const StridedNested& self, int64_t dim, int64_t index) {
  dim = wrap_dim(dim, self.rank());
  const int64_t batch = self.batch();
  require(batch > 0, kNestedSelectNotEmpty);
  if (dim == 0) {
    require(index >= -batch && index < batch, kNestedSelectStridedBatch, index, batch);
    return {0, index < 0 ? index + batch : index};
  }
  const Components& components = *self.components;
  require(index >= 0, kNestedSelectStridedNotNegative, index, dim - 1, 0,
          components.size(0, dim - 1));
  for (int64_t row = 0; row < batch; ++row) {
    const int64_t size = components.size(row, dim - 1);
    if (index >= size) refuse(kNestedSelectStridedBound, index, dim - 1, row, size);
  }
  accept(kNestedSelectStridedBound);
  return {dim, index};
}

int64_t check_jagged_row(int64_t batch, int64_t index) {
  require(index >= -batch && index < batch, kNestedSelectJaggedBatch, index, batch);
  return index < 0 ? index + batch : index;
}

void check_ragged_index(const Rows& rows, int64_t index) {
  for (int64_t row = 0; row < rows.batch(); ++row) {
    const int64_t length = rows.length(row);
    if (index < -length || index >= length) refuse(kNestedSelectRaggedBound, index, row, length);
  }
  accept(kNestedSelectRaggedBound);
}

int64_t check_strided_narrow_dim(int64_t rank, int64_t dim) {
  require(dim > -rank && dim < rank, kNestedRangeStridedDim, dim);
  return dim < 0 ? dim + rank : dim;
}

int64_t check_strided_batch_range(int64_t batch, int64_t start, int64_t length) {
  require(length >= 0, kNestedRangeLength);
  const int64_t first = check_narrow({batch}, 0, start, length).index;
  if (first == batch) cite(kNestedRangeBatchEnd);
  return first;
}

int64_t check_nested_narrow(int64_t rank, int64_t dim, int64_t length) {
  dim = wrap_dim(dim, rank);
  require(length >= 0, kNarrowLengthNotNegative);
  return dim;
}

int64_t check_nested_slice(int64_t rank, int64_t dim, int64_t step) {
  return check_slice(Dims(rank, 0), dim, {}, {}, step).dim;
}

}  // namespace stridewise::spec
