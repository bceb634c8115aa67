#include "reference/nested/components.h"

#include <algorithm>

#include "reference/copies/clone.h"
#include "reference/copies/conversion.h"
#include "reference/elements.h"
#include "spec/rules/nested/construction.h"

namespace stridewise::reference {
namespace {

int64_t count_elements(const TensorList& components) {
  int64_t count = 0;
  for (const Tensor& component : components) count += enumerable_count(component.sizes());
  return count;
}

}  // namespace

StridedNested gathered(const Tensor& base, int64_t rank, const TensorList& components) {
  const auto layouts = std::make_shared<Components>(rank);
  for (const Tensor& component : components) layouts->push_back(component.layout);
  return {base.dtype, layouts, base.storage};
}

StridedNested each_component(const StridedNested& self, int64_t rank,
                             const std::function<Tensor(const Tensor&)>& view) {
  TensorList components = components_of(self);
  std::ranges::transform(components, components.begin(), view);
  cite(spec::kStridedViewLayout);
  return gathered(buffer_of(self), rank, components);
}

StridedNested as_strided_nested(const Jagged& self) {
  return gathered(self.values, self.values.rank(), components_of(self));
}

StridedNested allocate_packed(DType dtype, int64_t rank, const TensorList& models) {
  const Tensor buffer = allocate(dtype, row_major({enumerable_count({count_elements(models)})}));
  TensorList components;
  int64_t end = 0;
  for (const Tensor& model : models) {
    components.push_back(buffer.with(spec::packed_component(model.sizes(), end)));
    end += model.numel();
  }
  cite(spec::kStridedPacked);
  return gathered(buffer, rank, components);
}

bool is_packed(const StridedNested& self) {
  spec::Wide end = 0;
  for (const Tensor& component : components_of(self)) {
    if (component.layout.offset != end) return false;
    if (component.layout != spec::packed_component(component.sizes(), component.layout.offset)) {
      return false;
    }
    end += component.numel();
  }
  return true;
}

Tensor buffer_of(const StridedNested& self) {
  return {self.dtype, row_major({self.storage->size() / element_size(self.dtype)}), self.storage};
}

void copy_components(const TensorList& to, const TensorList& from) {
  enumerable_count({count_elements(from)});
  for (std::size_t row = 0; row < to.size(); ++row) {
    cite_conversion(from[row].dtype, to[row].dtype);
    write_all(to[row], read_all(from[row], to[row].dtype));
  }
}

Jagged cut_into(Tensor values, const Dims& lengths, int64_t ragged_dim) {
  Rows rows{.offsets = {0}};
  for (const int64_t length : lengths) rows.offsets.push_back(rows.offsets.back() + length);
  return {std::move(values), std::make_shared<Rows>(std::move(rows)), ragged_dim};
}

Jagged concatenated(const TensorList& components, int64_t ragged_dim) {
  Dims lengths;
  spec::Wide total = 0;
  for (const Tensor& component : components) {
    total += lengths.emplace_back(component.sizes()[ragged_dim - 1]);
  }
  spec::check_total(total);
  Tensor values = cat(components, ragged_dim - 1);
  cite(spec::kJaggedConcatenated, "the values are {}", values.layout);
  return cut_into(std::move(values), lengths, ragged_dim);
}

void cite_oddities(const StridedNested& self) {
  if (self.batch() == 0) return cite(spec::kNestedEmptyBatch);
  if (self.rank() == 1) cite(spec::kStridedScalars);
  const Layout last = self.component(self.batch() - 1).layout;
  if (is_packed(self) && last.offset + last.numel() < buffer_of(self).numel()) {
    cite(spec::kStridedSpareStorage);
  }
}

void cite_oddities(const Jagged& self) {
  const Rows& rows = *self.rows;
  const int64_t total = self.values.sizes()[self.ragged_dim - 1];
  std::vector<std::pair<int64_t, int64_t>> ranges;
  spec::Wide together = 0;
  for (int64_t row = 0; row < rows.batch(); ++row) {
    ranges.emplace_back(rows.offsets[row], rows.offsets[row] + rows.length(row));
    together += rows.length(row);
  }
  std::ranges::sort(ranges);
  int64_t covered = 0;
  for (const auto& [start, end] : ranges) {
    if (start <= covered) covered = std::max(covered, end);
  }
  if (rows.batch() == 0) cite(spec::kNestedEmptyBatch);
  if (covered < total) cite(spec::kJaggedUnusedValues, "value {} is in no component", covered);
  if (together > total) cite(spec::kJaggedSharedValues);
}

}  // namespace stridewise::reference
