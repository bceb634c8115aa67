#include "spec/rules/nested/indexing.h"

#include "reference/elements.h"
#include "reference/nested/components.h"
#include "reference/nested/nested.h"
#include "reference/views/views.h"
#include "spec/ops.h"

namespace stridewise::reference::nested {
namespace {

// A `narrow` or a `slice`, with all its arguments but the tensor and the dimension.
using Cut = std::function<Tensor(const Tensor&, int64_t)>;

// What `cut` keeps of the `count` numbers from `first`: their layout, as if they were addresses.
Layout cut_numbers(const Cut& cut, int64_t first, int64_t count) {
  return cut({.layout = {{count}, {1}, first}}, 0).layout;
}

StridedNested select_each(const StridedNested& self, int64_t dim, int64_t index) {
  StridedNested result = each_component(self, self.rank() - 2, [&](const Tensor& component) {
    return select(component, dim - 1, index);
  });
  cite(spec::kNestedSelectEach, "index {} of dimension {} of each component", index, dim - 1);
  return result;
}

Value select_strided(const StridedNested& self, int64_t dim, int64_t index) {
  const bool from_end = dim < 0 && dim > -self.rank() && self.batch() > 0;
  if (from_end) cite(spec::kNestedSelectNegativeDim);
  const spec::Position position = spec::check_strided_select(self, dim, index);
  if (position.dim == 0) {
    cite(spec::kNestedSelectComponent, "component {}", position.index);
    return components_of(self)[position.index];
  }
  StridedNested result = select_each(self, position.dim, position.index);
  if (from_end) cite(spec::kNestedSelectNegativeDim, "{} is dimension {}", dim, position.dim);
  return result;
}

Value select_jagged(const Jagged& self, int64_t dim, int64_t index) {
  dim = spec::wrap_dim(dim, self.rank());
  if (dim == 0) {
    cite_oddities(self);
    const int64_t row = spec::check_jagged_row(self.batch(), index);
    cite(spec::kNestedSelectComponent, "component {}", row);
    return components_of(self)[row];
  }
  if (dim == self.ragged_dim) {
    cite(spec::kNestedSelectRagged);
    spec::check_ragged_index(*self.rows, index);
    return select_each(as_strided_nested(self), dim, index);
  }
  if (self.rows->lengths) cite(spec::kNestedAnyLayout);
  Jagged result{select(self.values, dim - 1, index), self.rows,
                dim < self.ragged_dim ? self.ragged_dim - 1 : self.ragged_dim};
  cite(spec::kJaggedViewLayout);
  cite(spec::kNestedSelectEach);
  return result;
}

TensorList unbind_strided(const StridedNested& self, int64_t dim) {
  require(dim == 0, spec::kNestedUnbindStridedDim, dim);
  cite_oddities(self);
  cite(spec::kNestedUnbindComponents);
  return components_of(self);
}

TensorList unbind_jagged(const Jagged& self, int64_t dim) {
  require(dim == 0, spec::kNestedUnbindJaggedDim);
  cite_oddities(self);
  cite(spec::kNestedUnbindComponents);
  return components_of(self);
}

StridedNested cut_strided(const StridedNested& self, int64_t dim, const Cut& cut) {
  if (dim > 0) {
    StridedNested result = each_component(
        self, self.rank() - 1, [&](const Tensor& component) { return cut(component, dim - 1); });
    cite(spec::kNestedRangeEach);
    return result;
  }
  TensorList kept;
  for (const int64_t row : addresses(cut_numbers(cut, 0, self.batch()))) {
    kept.push_back(self.component(row));
  }
  cite(spec::kStridedViewLayout);
  cite(spec::kNestedRangeBatch, "{} of {} components", kept.size(), self.batch());
  return gathered(buffer_of(self), self.rank() - 1, kept);
}

Jagged cut_jagged_batch(const Jagged& self, const Cut& cut, int64_t step) {
  const Layout kept = cut_numbers(cut, 0, self.batch());
  Rows rows{.lengths = std::vector<int64_t>()};
  for (const int64_t row : addresses(kept)) {
    rows.offsets.push_back(self.rows->offsets[row]);
    rows.lengths->push_back(self.rows->length(row));
  }
  rows.offsets.push_back(self.rows->offsets.back());
  Jagged result{self.values, std::make_shared<Rows>(rows), self.ragged_dim};
  if (step == 1 && !self.rows->lengths) {
    const int64_t first = self.rows->offsets[kept.offset];
    const int64_t end = self.rows->offsets[kept.offset + kept.numel()];
    result = cut_into(narrow(self.values, self.ragged_dim - 1, first, end - first),
                      Dims(rows.lengths->begin(), rows.lengths->end()), self.ragged_dim);
  }
  cite(spec::kNestedRangeJaggedBatch);
  cite(spec::kNestedRangeBatch, "{} of {} components", kept.numel(), self.batch());
  return result;
}

Value cut_ragged(const Jagged& self, const Cut& cut, int64_t step) {
  Value result;
  if (step > 1) {
    result = cut_strided(as_strided_nested(self), self.ragged_dim, cut);
  } else {
    Rows rows{self.rows->offsets, std::vector<int64_t>()};
    for (int64_t row = 0; row < self.batch(); ++row) {
      const Layout kept = cut_numbers(cut, rows.offsets[row], self.rows->length(row));
      rows.offsets[row] = kept.offset;
      rows.lengths->push_back(kept.numel());
    }
    result = Jagged{self.values, std::make_shared<Rows>(std::move(rows)), self.ragged_dim};
  }
  cite(spec::kNestedRangeRagged);
  cite(spec::kNestedRangeEach);
  return result;
}

Value cut_jagged(const Jagged& self, int64_t dim, const Cut& cut, int64_t step) {
  if (dim == 0) return cut_jagged_batch(self, cut, step);
  if (dim == self.ragged_dim) return cut_ragged(self, cut, step);
  Jagged result{cut(self.values, dim - 1), self.rows, self.ragged_dim};
  cite(spec::kJaggedViewLayout);
  cite(spec::kNestedRangeEach);
  return result;
}

// Before any check, since PyTorch refuses these calls before it looks at the other arguments.
void cite_extensions(const Jagged& self, int64_t dim) {
  if (self.rows->lengths || self.ragged_dim != 1) cite(spec::kNestedAnyLayout);
  dim = spec::wrap_dim(dim, self.rank());
  if (dim == 0 || dim == self.ragged_dim) cite(spec::kNestedRangeAnyDim);
}

Cut narrowing(int64_t start, int64_t length) {
  return [=](const Tensor& tensor, int64_t dim) { return narrow(tensor, dim, start, length); };
}

Cut slicing(std::optional<int64_t> start, std::optional<int64_t> end, int64_t step) {
  return [=](const Tensor& tensor, int64_t dim) { return slice(tensor, dim, start, end, step); };
}

StridedNested narrow_strided(const StridedNested& self, int64_t dim, int64_t start,
                             int64_t length) {
  dim = spec::check_strided_narrow_dim(self.rank(), dim);
  if (dim == 0) {
    spec::check_strided_batch_range(self.batch(), start, length);
    if (!is_packed(self)) cite(spec::kNestedAnyLayout);
  } else {
    cite(spec::kNestedRangeAnyDim);
    require(length >= 0, spec::kNestedRangeLength);
  }
  return cut_strided(self, dim, narrowing(start, length));
}

Value narrow_jagged(const Jagged& self, int64_t dim, int64_t start, int64_t length) {
  cite_extensions(self, dim);
  dim = spec::check_nested_narrow(self.rank(), dim, length);
  return cut_jagged(self, dim, narrowing(start, length), 1);
}

StridedNested slice_strided(const StridedNested& self, int64_t dim, std::optional<int64_t> start,
                            std::optional<int64_t> end, int64_t step) {
  cite(spec::kNestedRangeAnyDim);
  dim = spec::check_nested_slice(self.rank(), dim, step);
  return cut_strided(self, dim, slicing(start, end, step));
}

Value slice_jagged(const Jagged& self, int64_t dim, std::optional<int64_t> start,
                   std::optional<int64_t> end, int64_t step) {
  cite_extensions(self, dim);
  dim = spec::check_nested_slice(self.rank(), dim, step);
  return cut_jagged(self, dim, slicing(start, end, step), step);
}

}  // namespace

void implement_indexing(Backend& backend) {
  backend.implement(ops::select, select_strided);
  backend.implement(ops::select, select_jagged);
  backend.implement(ops::unbind, unbind_strided);
  backend.implement(ops::unbind, unbind_jagged);
  backend.implement(ops::narrow, narrow_strided);
  backend.implement(ops::narrow, narrow_jagged);
  backend.implement(ops::slice, slice_strided);
  backend.implement(ops::slice, slice_jagged);
}

}  // namespace stridewise::reference::nested
