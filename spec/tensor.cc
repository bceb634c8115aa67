#include "spec/tensor.h"

namespace stridewise {

Layout Components::operator[](int64_t component) const {
  const int64_t* fields = &fields_[component * width()];
  return {.sizes = Dims(fields, fields + rank_),
          .strides = Dims(fields + rank_, fields + 2 * rank_),
          .offset = offset(component)};
}

void Components::push_back(const Layout& layout) {
  fields_.insert(fields_.end(), layout.sizes.begin(), layout.sizes.end());
  fields_.insert(fields_.end(), layout.strides.begin(), layout.strides.end());
  fields_.push_back(layout.offset);
}

Tensor Jagged::component(int64_t index) const {
  Tensor component = values;
  Layout& layout = component.layout;
  layout.sizes[ragged_dim - 1] = rows->length(index);
  layout.offset = wrapping_add(layout.offset,
                               wrapping_mul(rows->offsets[index], layout.strides[ragged_dim - 1]));
  return component;
}

const Storage* storage_of(const Value& value) {
  if (const auto* dense = std::get_if<Tensor>(&value)) return dense->storage.get();
  if (const auto* strided = std::get_if<StridedNested>(&value)) return strided->storage.get();
  if (const auto* jagged = std::get_if<Jagged>(&value)) return jagged->values.storage.get();
  return nullptr;
}

}  // namespace stridewise
