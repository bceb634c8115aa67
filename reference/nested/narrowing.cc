#include "spec/rules/nested/narrowing.h"

#include <algorithm>

#include "reference/elements.h"
#include "reference/nested/components.h"
#include "reference/nested/nested.h"
#include "reference/views/views.h"
#include "spec/ops.h"
#include "spec/rules/nested/indexing.h"

namespace stridewise::reference::nested {
namespace {

StridedNested copy_of_batch(const Tensor& self, int64_t start, int64_t length) {
  const int64_t first = spec::check_strided_batch_range(self.sizes()[0], start, length);
  const TensorList rows = unbind(self, 0);
  const StridedNested all = allocate_packed(self.dtype, self.rank() - 1, rows);
  TensorList kept;
  for (int64_t row = first; row < first + length; ++row) kept.push_back(all.component(row));
  copy_components(kept, TensorList(rows.begin() + first, rows.begin() + first + length));
  cite(spec::kNestedNarrowBatchCopy, "rows [{}, {})", first, first + length);
  return gathered(buffer_of(all), self.rank() - 1, kept);
}

StridedNested view_of_rows(const Tensor& self, int64_t dim, const IntOrInts& start,
                           const IntOrInts& length) {
  cite(spec::kNestedNarrowStridedView);
  spec::RowRanges ranges(self.sizes()[0], start, length);
  ranges.check_inside(self.sizes()[dim], true);
  TensorList components = unbind(self, 0);
  for (int64_t row = 0; row < std::ssize(components); ++row) {
    components[row] = narrow(components[row], dim - 1, ranges.start(row), ranges.length(row));
  }
  cite(spec::kStridedViewLayout);
  cite(spec::kNestedNarrowComponents);
  return gathered(self, self.rank() - 1, components);
}

Jagged jagged_rows(const Tensor& self, int64_t dim, const IntOrInts& start,
                   const IntOrInts& length) {
  spec::RowRanges ranges = spec::check_jagged_nested_narrow(self.sizes(), dim, start, length);
  const int64_t batch = enumerable_count({self.sizes()[0]});
  const int64_t width = self.sizes()[1];
  if (batch == 0 || std::count(self.sizes().begin() + 2, self.sizes().end(), 0) > 0) {
    cite(spec::kNestedNarrowEmpty);
  }
  const std::optional<Layout> merged = view_layout(self.layout, spec::merged_sizes(self.sizes()));
  require(merged.has_value(), spec::kNestedNarrowMergeable);
  ranges.check_inside(width, false);

  Rows rows{.lengths = std::vector<int64_t>()};
  int64_t end = 0;
  std::vector<int64_t> rows_after_gaps;
  for (int64_t row = 0; row < batch; ++row) {
    rows.offsets.push_back(row * width + ranges.start(row));
    rows.lengths->push_back(ranges.length(row));
    if (row > 0 && rows.offsets.back() != end) rows_after_gaps.push_back(row);
    end = rows.offsets.back() + ranges.length(row);
  }
  rows.offsets.push_back(end);

  const bool first_reaches_end = batch > 0 && ranges.start(0) + ranges.length(0) == width;
  if (first_reaches_end && rows_after_gaps.empty()) {
    Tensor values = narrow(self.with(*merged), 0, rows.offsets[0], end - rows.offsets[0]);
    cite(spec::kNestedNarrowComponents);
    cite(spec::kNestedNarrowAbutting, "they are values [{}, {})", rows.offsets[0], end);
    return cut_into(std::move(values), Dims(rows.lengths->begin(), rows.lengths->end()), 1);
  }
  cite(spec::kNestedNarrowComponents);
  cite(spec::kNestedNarrowHoles);
  const bool only_last_gap = rows_after_gaps == std::vector{batch - 1} &&
                             ranges.start(batch - 2) + ranges.length(batch - 2) == width;
  if (only_last_gap) {
    cite(spec::kNestedNarrowLastGap, "the last range starts at {}", ranges.start(batch - 1));
  }
  return {self.with(*merged), std::make_shared<Rows>(std::move(rows))};
}

Value nested_narrow(const Tensor& self, int64_t dim, const IntOrInts& start,
                    const IntOrInts& length, NestedLayout layout) {
  if (layout == NestedLayout::Jagged) return jagged_rows(self, dim, start, length);
  dim = spec::check_strided_nested_narrow(self.sizes(), dim, start, length);
  if (dim > 0) return view_of_rows(self, dim, start, length);
  return copy_of_batch(self, std::get<int64_t>(start), std::get<int64_t>(length));
}

}  // namespace

void implement_narrowing(Backend& backend) { backend.implement(ops::nested_narrow, nested_narrow); }

}  // namespace stridewise::reference::nested
