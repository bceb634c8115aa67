#include "optimized/nested/packing.h"

#include <algorithm>

#include "optimized/views/views.h"
#include "spec/rules/copies/formats.h"

namespace stridewise::optimized::nested {
namespace {

// The components as ranges of one tensor, if they are that: then one call moves them all.
std::optional<Jagged> as_jagged(const StridedNested& self) {
  const Components& components = *self.components;
  if (components.rank() == 0 || components.batch() == 0) return std::nullopt;
  Layout values = components[0];
  const int64_t step = values.strides[0];
  if (step == 0) return std::nullopt;
  values.offset %= step;
  values.sizes[0] = 0;

  Rows rows{.lengths = std::vector<int64_t>()};
  rows.offsets.reserve(components.batch() + 1);
  rows.lengths->reserve(components.batch());
  for (int64_t row = 0; row < components.batch(); ++row) {
    for (int64_t dim = 0; dim < components.rank(); ++dim) {
      if (components.stride(row, dim) != values.strides[dim]) return std::nullopt;
      if (dim > 0 && components.size(row, dim) != values.sizes[dim]) return std::nullopt;
    }
    if (components.offset(row) % step != values.offset) return std::nullopt;
    const int64_t length = components.size(row, 0);
    // An empty component may lie anywhere, even past the storage.
    const int64_t start = length == 0 ? 0 : components.offset(row) / step;
    rows.offsets.push_back(start);
    rows.lengths->push_back(length);
    values.sizes[0] = std::max(values.sizes[0], start + length);
  }
  rows.offsets.push_back(values.sizes[0]);
  return Jagged{{self.dtype, std::move(values), self.storage},
                std::make_shared<Rows>(std::move(rows))};
}

// The format that `cat` would choose for the components.
MemoryFormat joined_format(const Jagged& self) {
  MemoryFormat format = MemoryFormat::Contiguous;
  Layout component = self.values.layout;
  for (int64_t row = 0; row < self.batch(); ++row) {
    component.sizes[self.ragged_dim - 1] = self.rows->length(row);
    format = spec::suggested_format(component);
    if (format == MemoryFormat::Contiguous) break;
  }
  return format;
}

std::shared_ptr<const Rows> closed(const Rows& rows) {
  return abutting_rows(rows.batch(), [&](int64_t row) { return rows.length(row); });
}

// A device packs only into row-major values. So groups of components that fit a buffer go through
// one, and a longer component is copied by itself.
void pack_through_buffer(Device& device, const Jagged& to, const Jagged& from) {
  device.will_write(to.values);
  const std::vector<int64_t>& offsets = to.rows->offsets;
  const int64_t step = to.values.numel() / offsets.back() * element_size(to.values.dtype);
  const int64_t longest = std::min(device.largest_buffer() / step, offsets.back());
  for (int64_t first = 0, last = 0; first < to.batch(); first = last) {
    last = std::ranges::upper_bound(offsets, offsets[first] + longest) - offsets.begin() - 1;
    if (last == first) {
      device.copy(to.component(first), from.component(first));
      ++last;
      continue;
    }
    const Tensor part =
        optimized::narrow(to.values, 0, offsets[first], offsets[last] - offsets[first]);
    if (part.layout.empty()) continue;
    Rows group{{&from.rows->offsets[first], &from.rows->offsets[last] + 1}, std::vector<int64_t>()};
    for (int64_t row = first; row < last; ++row) group.lengths->push_back(from.rows->length(row));
    const Jagged staged{allocate(device, part.dtype, row_major(part.sizes())), closed(group)};
    device.pack(staged, {from.values, std::make_shared<Rows>(std::move(group))});
    device.copy(part, staged.values);
  }
}

}  // namespace

Tensor buffer_of(const StridedNested& self) {
  return {self.dtype, {{self.storage->size() / element_size(self.dtype)}, {1}}, self.storage};
}

StridedNested as_strided_nested(const Jagged& self) {
  const Jagged bare{{.layout = self.values.layout}, self.rows, self.ragged_dim};
  return strided_view(self.values, self.batch(), self.values.rank(),
                      [&](int64_t row) { return bare.component(row).layout; });
}

int64_t count_elements(const Components& components, int64_t row) {
  int64_t count = 1;
  for (int64_t dim = 0; dim < components.rank(); ++dim) {
    count = wrapping_mul(count, components.size(row, dim));
  }
  return count;
}

bool is_packed(const Components& components) {
  int64_t end = 0;
  for (int64_t row = 0, batch = components.batch(); row < batch; ++row) {
    if (components.offset(row) != end) return false;
    int64_t stride = 1;
    for (int64_t dim = components.rank() - 1; dim >= 0; --dim) {
      if (components.stride(row, dim) != stride) return false;
      stride = wrapping_mul(stride, components.size(row, dim)) & INT64_MAX;
    }
    end += stride;
  }
  return true;
}

Packed packed_like(const Components& components) {
  return packed(components.batch(), components.rank(),
                [&](int64_t row) { return components[row].sizes; });
}

StridedNested pack(Device& device, const StridedNested& self) {
  const Packed target = packed_like(*self.components);
  Tensor buffer =
      allocate(device, self.dtype, spec::check_new_tensor(target.buffer.sizes, self.dtype));
  StridedNested result{self.dtype, target.components, buffer.storage};
  if (buffer.layout.empty()) return result;
  if (const std::optional<Jagged> from = as_jagged(self)) {
    Jagged to{.rows = closed(*from->rows)};
    Dims sizes = from->values.sizes();
    sizes[0] = to.rows->offsets.back();
    to.values = buffer.with(row_major(std::move(sizes)));
    device.pack(to, *from);
    return result;
  }
  for (int64_t row = 0; row < self.batch(); ++row) {
    if (count_elements(*self.components, row) == 0) continue;
    device.copy(result.component(row), self.component(row));
  }
  return result;
}

Jagged pack(Device& device, const Jagged& self) {
  const DType dtype = self.values.dtype;
  Jagged result{.rows = closed(*self.rows), .ragged_dim = self.ragged_dim};
  Dims sizes = self.values.sizes();
  sizes[self.ragged_dim - 1] = result.rows->offsets.back();
  const MemoryFormat format = joined_format(self);
  result.values = allocate(device, dtype, spec::check_new_tensor(sizes, dtype, format));
  if (result.values.layout.empty()) return result;

  if (self.ragged_dim == 1 && format == MemoryFormat::Contiguous) {
    device.pack(result, self);
  } else {
    pack_through_buffer(device, ragged_first(result), ragged_first(self));
  }
  return result;
}

Tensor swapped(Tensor tensor, int64_t dim0, int64_t dim1) {
  std::swap(tensor.layout.sizes[dim0], tensor.layout.sizes[dim1]);
  std::swap(tensor.layout.strides[dim0], tensor.layout.strides[dim1]);
  return tensor;
}

Jagged ragged_first(const Jagged& self) {
  return {swapped(self.values, 0, self.ragged_dim - 1), self.rows};
}

}  // namespace stridewise::optimized::nested
