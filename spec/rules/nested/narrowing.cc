#include "spec/rules/nested/narrowing.h"

#include "spec/rules/nested/indexing.h"
#include "spec/rules/views/lists.h"

namespace stridewise::spec {

RowRanges::RowRanges(int64_t batch, const IntOrInts& start, const IntOrInts& length)
    : batch_(batch), start_(broadcast(start, batch)), length_(broadcast(length, batch)) {
  check_batch(batch);
}

RowRanges::Broadcast RowRanges::broadcast(const IntOrInts& argument, int64_t batch) {
  const auto* list = std::get_if<Dims>(&argument);
  if (list == nullptr) return {&std::get<int64_t>(argument), 0};
  require(list->size() == 1 || std::ssize(*list) == batch, kNestedNarrowBroadcasts);
  return {list->data(), list->size() == 1 ? 0 : 1};
}

void RowRanges::check_inside(int64_t width, bool wraps) {
  wrap_ = wraps ? width : 0;
  for (int64_t row = 0; row < batch_; ++row) {
    if (length(row) < 0) refuse(kNestedNarrowLengthNotNegative, row, length(row));
  }
  accept(kNestedNarrowLengthNotNegative);
  for (int64_t row = 0; row < batch_; ++row) {
    if (start(row) < 0 || length(row) > width - start(row)) {
      refuse(kNestedNarrowInsideRow, row, width, length(row), start_[row]);
    }
  }
  accept(kNestedNarrowInsideRow);
}

RowRanges check_jagged_nested_narrow(const Dims& sizes, int64_t dim, const IntOrInts& start,
                                     const IntOrInts& length) {
  require(dim == 1, kNestedNarrowJaggedDim);
  require(!sizes.empty(), kNestedNarrowHasBatch);
  const RowRanges ranges(sizes[0], start, length);
  require(sizes.size() > 1, kNestedNarrowHasRows);
  return ranges;
}

Dims merged_sizes(const Dims& sizes) {
  Dims merged(sizes.begin() + 1, sizes.end());
  merged[0] = check_total(Wide{sizes[0]} * sizes[1]);
  return merged;
}

int64_t check_strided_nested_narrow(const Dims& sizes, int64_t dim, const IntOrInts& start,
                                    const IntOrInts& length) {
  const auto rank = std::ssize(sizes);
  if (dim == 0 || dim <= -rank || dim >= rank) {
    require(std::holds_alternative<int64_t>(start) && std::holds_alternative<int64_t>(length),
            kNestedNarrowBatchNumbers);
    check_unbind(sizes, 0);
  }
  return check_strided_narrow_dim(rank, dim);
}

}  // namespace stridewise::spec
