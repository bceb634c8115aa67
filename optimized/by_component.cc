#include "optimized/by_component.h"

#include <algorithm>

namespace stridewise::optimized {
namespace {

// The corner of `padded[index]` that has `sizes`.
Tensor corner(const Tensor& padded, int64_t index, const Dims& sizes) {
  const Layout& layout = padded.layout;
  return padded.with({sizes, Dims(layout.strides.begin() + 1, layout.strides.end()),
                      wrapping_add(layout.offset, wrapping_mul(index, layout.strides[0]))});
}

template <class Nested>
void fill_then_copy(Device& device, const Tensor& to, const Nested& from, const Element& padding) {
  if (to.layout.empty()) return;
  device.fill(to, padding);
  for (int64_t index = 0; index < from.batch(); ++index) {
    Tensor component = from.component(index);
    Dims& sizes = component.layout.sizes;
    if (!sizes.empty()) sizes[0] = std::min(sizes[0], to.sizes()[1]);
    device.copy(corner(to, index, sizes), component);
  }
}

}  // namespace

void join_by_component(Device& device, const Tensor& to, const TensorList& parts, int64_t rows) {
  int64_t offset = to.layout.offset;
  for (const Tensor& part : parts) {
    if (part.layout.empty()) continue;
    const int64_t width = part.numel() / rows;
    device.copy(to.with({{rows, width}, {to.numel() / rows, 1}, offset}),
                part.with({{rows, width}, {width, 1}, part.layout.offset}));
    offset += width;
  }
}

void pad_by_component(Device& device, const Tensor& to, const Jagged& from,
                      const Element& padding) {
  fill_then_copy(device, to, from, padding);
}

void pad_by_component(Device& device, const Tensor& to, const StridedNested& from,
                      const Element& padding) {
  fill_then_copy(device, to, from, padding);
}

void unpad_by_component(Device& device, const Jagged& to, const Tensor& from) {
  for (int64_t index = 0; index < to.batch(); ++index) {
    const Tensor component = to.component(index);
    device.copy(component, corner(from, index, component.sizes()));
  }
}

void pack_by_component(Device& device, const Jagged& to, const Jagged& from) {
  for (int64_t index = 0; index < to.batch(); ++index) {
    device.copy(to.component(index), from.component(index));
  }
}

}  // namespace stridewise::optimized
