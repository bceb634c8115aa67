#include "optimized/nested/indexing.h"

#include "optimized/nested/packing.h"
#include "optimized/views/views.h"
#include "spec/rules/nested/indexing.h"

namespace stridewise::optimized::nested {
namespace {

// Indices of one dimension.
struct Range {
  int64_t first;
  int64_t count;
  int64_t step = 1;

  int64_t operator[](int64_t i) const { return first + i * step; }
};

Range narrowed(int64_t size, int64_t start, int64_t length) {
  return {spec::check_narrow({size}, 0, start, length).index, length};
}

Range sliced(int64_t size, std::optional<int64_t> start, std::optional<int64_t> end, int64_t step) {
  const spec::Bounds bounds = spec::check_slice({size}, 0, start, end, step);
  const int64_t span = bounds.end - bounds.start;
  return {bounds.start, span == 0 ? 0 : (span - 1) / step + 1, step};
}

template <class Nested>
TensorList list_components(const Nested& self) {
  TensorList components;
  components.reserve(self.batch());
  for (int64_t row = 0, batch = self.batch(); row < batch; ++row) {
    components.push_back(self.component(row));
  }
  return components;
}

StridedNested select_each(const StridedNested& self, int64_t dim, int64_t index) {
  return view_each(self, self.rank() - 2, [&](const Tensor& component) {
    return optimized::select(component, dim - 1, index);
  });
}

StridedNested keep_batch(const StridedNested& self, Range rows) {
  return strided_view(buffer_of(self), rows.count, self.rank() - 1,
                      [&](int64_t i) { return (*self.components)[rows[i]]; });
}

Jagged keep_batch(const Jagged& self, Range kept) {
  const Rows& old = *self.rows;
  if (kept.step == 1 && !old.lengths) {
    auto rows = abutting_rows(kept.count, [&](int64_t i) { return old.length(kept[i]); });
    return {optimized::narrow(self.values, self.ragged_dim - 1, old.offsets[kept.first],
                              rows->offsets.back()),
            std::move(rows), self.ragged_dim};
  }
  Rows rows{std::vector(kept.count + 1, old.offsets.back()), std::vector<int64_t>(kept.count)};
  for (int64_t i = 0; i < kept.count; ++i) {
    rows.offsets[i] = old.offsets[kept[i]];
    (*rows.lengths)[i] = old.length(kept[i]);
  }
  return {self.values, std::make_shared<Rows>(std::move(rows)), self.ragged_dim};
}

// `range_of` gives the indices, with step 1, to keep of a component of some length.
template <class RangeOf>
Jagged keep_of_each_row(const Jagged& self, RangeOf range_of) {
  const int64_t batch = self.batch();
  Rows rows{self.rows->offsets, std::vector<int64_t>(batch)};
  for (int64_t row = 0; row < batch; ++row) {
    const Range kept = range_of(self.rows->length(row));
    rows.offsets[row] += kept.first;
    (*rows.lengths)[row] = kept.count;
  }
  return {self.values, std::make_shared<Rows>(std::move(rows)), self.ragged_dim};
}

}  // namespace

Value select(const StridedNested& self, int64_t dim, int64_t index) {
  const spec::Position position = spec::check_strided_select(self, dim, index);
  if (position.dim == 0) return self.component(position.index);
  return select_each(self, position.dim, position.index);
}

Value select(const Jagged& self, int64_t dim, int64_t index) {
  dim = spec::wrap_dim(dim, self.rank());
  if (dim == 0) return self.component(spec::check_jagged_row(self.batch(), index));
  if (dim != self.ragged_dim) {
    return Jagged{optimized::select(self.values, dim - 1, index), self.rows,
                  self.ragged_dim - (dim < self.ragged_dim ? 1 : 0)};
  }
  spec::check_ragged_index(*self.rows, index);
  return select_each(as_strided_nested(self), dim, index);
}

TensorList unbind(const StridedNested& self, int64_t dim) {
  require(dim == 0, spec::kNestedUnbindStridedDim, dim);
  return list_components(self);
}

TensorList unbind(const Jagged& self, int64_t dim) {
  require(dim == 0, spec::kNestedUnbindJaggedDim);
  return list_components(self);
}

StridedNested narrow(const StridedNested& self, int64_t dim, int64_t start, int64_t length) {
  dim = spec::check_strided_narrow_dim(self.rank(), dim);
  if (dim == 0) {
    return keep_batch(self, {spec::check_strided_batch_range(self.batch(), start, length), length});
  }
  require(length >= 0, spec::kNestedRangeLength);
  return view_each(self, self.rank() - 1, [&](const Tensor& component) {
    return optimized::narrow(component, dim - 1, start, length);
  });
}

Jagged narrow(const Jagged& self, int64_t dim, int64_t start, int64_t length) {
  dim = spec::check_nested_narrow(self.rank(), dim, length);
  const auto range_of = [&](int64_t size) { return narrowed(size, start, length); };
  if (dim == 0) return keep_batch(self, range_of(self.batch()));
  if (dim == self.ragged_dim) return keep_of_each_row(self, range_of);
  return {optimized::narrow(self.values, dim - 1, start, length), self.rows, self.ragged_dim};
}

StridedNested slice(const StridedNested& self, int64_t dim, std::optional<int64_t> start,
                    std::optional<int64_t> end, int64_t step) {
  dim = spec::check_nested_slice(self.rank(), dim, step);
  if (dim == 0) return keep_batch(self, sliced(self.batch(), start, end, step));
  return view_each(self, self.rank() - 1, [&](const Tensor& component) {
    return optimized::slice(component, dim - 1, start, end, step);
  });
}

Value slice(const Jagged& self, int64_t dim, std::optional<int64_t> start,
            std::optional<int64_t> end, int64_t step) {
  dim = spec::check_nested_slice(self.rank(), dim, step);
  const auto range_of = [&](int64_t size) { return sliced(size, start, end, step); };
  if (dim == 0) return keep_batch(self, range_of(self.batch()));
  if (dim != self.ragged_dim) {
    return Jagged{optimized::slice(self.values, dim - 1, start, end, step), self.rows,
                  self.ragged_dim};
  }
  if (step == 1) return keep_of_each_row(self, range_of);
  return slice(as_strided_nested(self), dim, start, end, step);
}

}  // namespace stridewise::optimized::nested
