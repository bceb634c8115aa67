#include "optimized/nested/padding.h"

#include <algorithm>

#include "optimized/nested/packing.h"
#include "spec/rules/copies/formats.h"
#include "spec/rules/nested/padding.h"

namespace stridewise::optimized::nested {
namespace {

int64_t longest_row(const Rows& rows) {
  int64_t longest = 0;
  if (rows.lengths) {
    for (const int64_t length : *rows.lengths) longest = std::max(longest, length);
  } else {
    for (int64_t row = 0, batch = rows.batch(); row < batch; ++row) {
      longest = std::max(longest, rows.offsets[row + 1] - rows.offsets[row]);
    }
  }
  return longest;
}

// Fills what `padded` has beyond `size` in one dimension, and leaves it with that size.
void fill_beyond(Device& device, Tensor& padded, int64_t dim, int64_t size, const Element& value) {
  Layout& layout = padded.layout;
  if (layout.sizes[dim] == size) return;
  Tensor margin = padded;
  margin.layout.sizes[dim] -= size;
  margin.layout.offset += size * layout.strides[dim];
  device.fill(margin, value);
  layout.sizes[dim] = size;
}

}  // namespace

Tensor to_padded_tensor(Device& device, const StridedNested& self, const Scalar& padding,
                        const std::optional<Dims>& output_size) {
  const Components& components = *self.components;
  const int64_t batch = self.batch();
  Dims longest(self.rank(), 0);
  longest[0] = batch;
  bool uneven = false;
  for (int64_t row = 0; row < batch; ++row) {
    for (int64_t dim = 0; dim < components.rank(); ++dim) {
      const int64_t size = components.size(row, dim);
      longest[dim + 1] = std::max(longest[dim + 1], size);
      uneven |= size != components.size(0, dim);
    }
  }
  spec::Padded padded =
      spec::check_strided_padding(self.dtype, longest, uneven, padding, output_size);
  Tensor result = allocate(device, self.dtype, row_major(std::move(padded.sizes)));
  if (result.layout.empty()) return result;

  const Element value = to_element(padded.padding, self.dtype);
  Tensor rows = result;
  fill_beyond(device, rows, 0, batch, value);
  if (batch > 0) device.pad(rows, self, value);
  return result;
}

Tensor to_padded_tensor(Device& device, const Jagged& self, const Scalar& padding,
                        const std::optional<Dims>& output_size) {
  const DType dtype = self.values.dtype;
  Dims longest = self.values.sizes();
  longest.insert(longest.begin(), self.batch());
  // A given size needs no pass over the batch, because this dimension may be cut short.
  longest[self.ragged_dim] = output_size ? 0 : longest_row(*self.rows);
  spec::Padded padded =
      spec::check_jagged_padding(dtype, longest, self.ragged_dim, padding, output_size);
  std::swap(padded.sizes[1], padded.sizes[self.ragged_dim]);
  const Tensor result = allocate(device, dtype, row_major(std::move(padded.sizes)));

  if (!result.layout.empty()) {
    const Element value = to_element(padded.padding, dtype);
    const Jagged from = ragged_first(self);
    Tensor rows = result;
    fill_beyond(device, rows, 0, self.batch(), value);
    for (int64_t dim = 2; dim < rows.rank(); ++dim) {
      fill_beyond(device, rows, dim, from.values.sizes()[dim - 1], value);
    }
    if (!rows.layout.empty()) device.pad(rows, from, value);
  }
  return swapped(result, 1, self.ragged_dim);
}

Jagged padded_to_jagged(Device& device, const Tensor& self, const Dims& lengths) {
  const Dims sizes = spec::check_padded_to_jagged(self.sizes(), lengths);
  Jagged result{allocate(device, self.dtype, spec::check_new_tensor(sizes, self.dtype)),
                abutting_rows(std::ssize(lengths), [&](int64_t row) { return lengths[row]; })};
  if (!result.values.layout.empty()) device.unpad(result, self);
  return result;
}

}  // namespace stridewise::optimized::nested
