// Takes nested tensors apart into dense components, and puts components together.
#pragma once

#include <functional>

#include "spec/tensor.h"

namespace stridewise::reference {

template <class Nested>
TensorList components_of(const Nested& self) {
  TensorList components;
  for (int64_t row = 0; row < self.batch(); ++row) components.push_back(self.component(row));
  return components;
}

// The strided tensor of `components`, which have rank `rank` and lie on the storage of `base`.
StridedNested gathered(const Tensor& base, int64_t rank, const TensorList& components);

// The strided view of what `view` makes of each component of `self`.
StridedNested each_component(const StridedNested& self, int64_t rank,
                             const std::function<Tensor(const Tensor&)>& view);
// The same components in the strided layout.
StridedNested as_strided_nested(const Jagged& self);

// Unwritten packed components with the sizes of `models`.
StridedNested allocate_packed(DType dtype, int64_t rank, const TensorList& models);
bool is_packed(const StridedNested& self);
// The whole storage, as a tensor of rank 1.
Tensor buffer_of(const StridedNested& self);

// Converts if the dtypes differ.
void copy_components(const TensorList& to, const TensorList& from);

// The jagged tensor without holes in which `values` are cut into `lengths`.
Jagged cut_into(Tensor values, const Dims& lengths, int64_t ragged_dim);
// A jagged copy of `components`, of which there is at least one.
Jagged concatenated(const TensorList& components, int64_t ragged_dim);

// Cites what is unusual about a tensor, and so might be why an op fails on it.
void cite_oddities(const StridedNested& self);
void cite_oddities(const Jagged& self);

}  // namespace stridewise::reference
