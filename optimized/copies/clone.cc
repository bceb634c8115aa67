#include "optimized/copies/clone.h"

#include <algorithm>

#include "optimized/copies/destination.h"
#include "optimized/copies/formats.h"
#include "spec/rules/copies/clone.h"
#include "spec/rules/copies/formats.h"

namespace stridewise::optimized {

Tensor contiguous(Device& device, const Tensor& self, MemoryFormat format) {
  if (is_contiguous(self.layout, format)) return self;
  require(format != MemoryFormat::Preserve, spec::kContiguousNoPreserve);
  return clone(device, self, format);
}

Tensor clone(Device& device, const Tensor& self, MemoryFormat format, Preserve edition) {
  return to(device, self, std::nullopt, format, true, edition);
}

Tensor to(Device& device, const Tensor& self, std::optional<DType> dtype, MemoryFormat format,
          bool copy, Preserve edition) {
  const DType wanted = dtype.value_or(self.dtype);
  if (!copy && wanted == self.dtype &&
      (format == MemoryFormat::Preserve || format == spec::suggested_format(self.layout))) {
    return self;
  }
  Tensor result = allocate(device, wanted, like_layout(self.layout, wanted, format, edition));
  device.copy(result, self);
  return result;
}

Tensor narrow_copy(Device& device, const Tensor& self, int64_t dim, int64_t start, int64_t length,
                   const Tensor* out) {
  const spec::NarrowedRange range = spec::check_narrow_copy(self, dim, start, length, out);
  Tensor result = output(device, out, self.dtype, range.sizes,
                         [&] { return spec::check_new_tensor(range.sizes, self.dtype); });
  if (result.layout.empty()) return result;
  const Dims& strides = self.layout.strides;
  device.copy(result, self.with({range.sizes, strides,
                                 self.layout.offset + range.start * strides[range.dim]}));
  return result;
}

Tensor flip(Device& device, const Tensor& self, const Dims& dims) {
  const auto flipped = spec::check_flip(self.rank(), dims);
  Tensor result =
      allocate(device, self.dtype,
               like_layout(self.layout, self.dtype, MemoryFormat::Preserve, Preserve::Permutation));
  if (result.layout.empty()) return result;
  Layout backwards = self.layout;
  for (int64_t dim = 0; dim < self.rank(); ++dim) {
    if (!flipped[dim] || backwards.sizes[dim] == 1) continue;
    backwards.offset += (backwards.sizes[dim] - 1) * backwards.strides[dim];
    backwards.strides[dim] = -backwards.strides[dim];
  }
  device.copy(result, self.with(std::move(backwards)));
  return result;
}

bool can_join(const TensorList& parts, DType dtype, MemoryFormat format) {
  return std::ranges::all_of(parts, [=](const Tensor& part) {
    return part.dtype == dtype && is_contiguous(part.layout, format);
  });
}

Tensor cat(Device& device, const TensorList& tensors, int64_t dim) {
  spec::Concatenation joined = spec::check_cat(tensors, dim);
  Tensor result = allocate(device, joined.dtype, std::move(joined.layout));
  if (result.layout.empty()) return result;
  const MemoryFormat format = spec::suggested_format(result.layout);
  if (is_contiguous(result.layout, format) && can_join(tensors, result.dtype, format)) {
    const int64_t row = result.sizes()[joined.dim] * result.layout.strides[joined.dim];
    device.join(result, tensors, result.numel() / row);
    return result;
  }
  Tensor window = result;
  for (const Tensor& tensor : tensors) {
    if (tensor.layout.empty()) continue;
    const int64_t length = tensor.sizes()[joined.dim];
    window.layout.sizes[joined.dim] = length;
    device.copy(window, tensor);
    window.layout.offset += length * window.layout.strides[joined.dim];
  }
  return result;
}

}  // namespace stridewise::optimized
