// What the nested ops share: walking strided components, and moving components next to each other.
#pragma once

#include "optimized/device.h"
#include "spec/rules/nested/layouts.h"

namespace stridewise::optimized::nested {

// The view in which component i is `layout_of(i)`, of rank `rank`, on the storage of `base`.
template <class LayoutOf>
StridedNested strided_view(const Tensor& base, int64_t batch, int64_t rank, LayoutOf layout_of) {
  auto components = std::make_shared<Components>(rank);
  components->reserve(batch);
  for (int64_t row = 0; row < batch; ++row) components->push_back(layout_of(row));
  return {base.dtype, std::move(components), base.storage};
}

// The whole storage, as a tensor of rank 1.
Tensor buffer_of(const StridedNested& self);

// The view of what the dense op `view` makes of each component. It is given them with no storage,
// which saves counting references.
template <class View>
StridedNested view_each(const StridedNested& self, int64_t rank, View view) {
  return strided_view(buffer_of(self), self.batch(), rank, [&](int64_t row) {
    return view(Tensor{.layout = (*self.components)[row]}).layout;
  });
}

// The same components in the strided layout.
StridedNested as_strided_nested(const Jagged& self);

int64_t count_elements(const Components& components, int64_t row);
bool is_packed(const Components& components);

// Packed components, and the layout of the storage that they fill.
struct Packed {
  std::shared_ptr<const Components> components;
  Layout buffer;
};

template <class SizesOf>
Packed packed(int64_t batch, int64_t rank, SizesOf sizes_of) {
  int64_t end = 0;
  const StridedNested nested = strided_view({}, batch, rank, [&](int64_t row) {
    Layout layout = spec::packed_component(sizes_of(row), end);
    end = spec::check_total(spec::Wide{end} + layout.numel());
    return layout;
  });
  return {nested.components, row_major({end})};
}

Packed packed_like(const Components& components);

// A packed copy.
StridedNested pack(Device& device, const StridedNested& self);
// A copy with no holes, as `jagged.holes-closed` lays it out.
Jagged pack(Device& device, const Jagged& self);

// Offsets from 0, for the lengths `length_of(i)`, whose sum must fit in int64.
template <class LengthOf>
std::shared_ptr<const Rows> abutting_rows(int64_t batch, LengthOf length_of) {
  auto rows = std::make_shared<Rows>();
  rows->offsets.resize(batch + 1);
  spec::Wide end = 0;
  for (int64_t row = 0; row < batch; ++row) {
    end += length_of(row);
    rows->offsets[row + 1] = static_cast<int64_t>(end);
  }
  spec::check_total(end);
  return rows;
}

// `tensor` with two dimensions swapped, unchecked.
Tensor swapped(Tensor tensor, int64_t dim0, int64_t dim1);
// The view whose ragged dimension is 1, as a `Device` takes it.
Jagged ragged_first(const Jagged& self);

}  // namespace stridewise::optimized::nested
