#include "optimized/nested/copying.h"

#include "optimized/copies/clone.h"
#include "optimized/copies/formats.h"
#include "optimized/nested/packing.h"
#include "spec/rules/copies/values.h"
#include "spec/rules/nested/copying.h"

namespace stridewise::optimized::nested {
namespace {

// The part of the storage that packed components fill.
Tensor filled_part(const StridedNested& self) {
  const int64_t last = self.batch() - 1;
  Tensor part = buffer_of(self);
  part.layout.sizes[0] =
      last < 0 ? 0 : self.components->offset(last) + count_elements(*self.components, last);
  return part;
}

// The components of `self` on a converted copy of `buffer`, which begins its storage.
StridedNested on_copy_of(Device& device, const StridedNested& self, const Tensor& buffer,
                         DType dtype) {
  return {dtype, self.components,
          optimized::to(device, buffer, dtype, MemoryFormat::Contiguous, true).storage};
}

template <class Nested>
Nested made_contiguous(Device& device, const Nested& self, MemoryFormat format) {
  if (is_contiguous(self, format)) return self;
  require(format != MemoryFormat::Preserve, spec::kNestedContiguousNotPreserve);
  return clone(device, self, format);
}

}  // namespace

bool is_contiguous(const StridedNested& self, MemoryFormat /*format*/) {
  return is_packed(*self.components);
}

bool is_contiguous(const Jagged& self, MemoryFormat format) {
  if (self.rows->lengths) return false;
  return format == MemoryFormat::Preserve || optimized::is_contiguous(self.values.layout, format);
}

StridedNested clone(Device& device, const StridedNested& self, MemoryFormat format,
                    Preserve /*edition*/) {
  spec::check_strided_format(spec::kStridedCloneFormat, format);
  if (format == MemoryFormat::Contiguous && !is_contiguous(self)) return pack(device, self);
  return on_copy_of(device, self, buffer_of(self), self.dtype);
}

Jagged clone(Device& device, const Jagged& self, MemoryFormat format, Preserve edition) {
  if (format == MemoryFormat::Contiguous && self.rows->lengths) return pack(device, self);
  return {optimized::clone(device, self.values, format, edition), self.rows, self.ragged_dim};
}

StridedNested contiguous(Device& device, const StridedNested& self, MemoryFormat format) {
  return made_contiguous(device, self, format);
}

Jagged contiguous(Device& device, const Jagged& self, MemoryFormat format) {
  return made_contiguous(device, self, format);
}

StridedNested to(Device& device, const StridedNested& self, std::optional<DType> dtype,
                 MemoryFormat format, bool copy, Preserve /*edition*/) {
  if (spec::nested_to_is_self(self.dtype, dtype, format, copy)) return self;
  spec::check_strided_format(spec::kStridedLikeFormat, format);
  const DType wanted = dtype.value_or(self.dtype);
  if (format == MemoryFormat::Preserve) return on_copy_of(device, self, buffer_of(self), wanted);
  if (is_contiguous(self)) return on_copy_of(device, self, filled_part(self), wanted);
  StridedNested result = pack(device, self);
  return wanted == self.dtype ? result : on_copy_of(device, result, buffer_of(result), wanted);
}

Jagged to(Device& device, const Jagged& self, std::optional<DType> dtype, MemoryFormat format,
          bool copy, Preserve edition) {
  if (spec::nested_to_is_self(self.values.dtype, dtype, format, copy)) return self;
  return {optimized::to(device, self.values, dtype, format, true, edition), self.rows,
          self.ragged_dim};
}

StridedNested like(const StridedNested& self, MemoryFormat format, const DenseLike& dense) {
  spec::check_strided_format(spec::kStridedLikeFormat, format);
  const Tensor whole = buffer_of(self);
  const Packed target = format == MemoryFormat::Contiguous ? packed_like(*self.components)
                                                           : Packed{self.components, whole.layout};
  Tensor buffer = dense(whole.with(target.buffer), MemoryFormat::Contiguous);
  return {buffer.dtype, target.components, std::move(buffer.storage)};
}

Jagged like(const Jagged& self, MemoryFormat format, const DenseLike& dense) {
  return {dense(self.values, format), self.rows, self.ragged_dim};
}

StridedNested fill_(Device& device, const StridedNested& self, const Scalar& value) {
  const Element element = spec::check_fill_value(value, self.dtype);
  if (is_contiguous(self)) {
    device.fill(filled_part(self), element);
  } else {
    for (int64_t row = 0; row < self.batch(); ++row) device.fill(self.component(row), element);
  }
  return self;
}

Jagged fill_(Device& device, const Jagged& self, const Scalar& value) {
  const Element element = spec::check_fill_value(value, self.values.dtype);
  const Rows& rows = *self.rows;
  // Components that abut are filled in one call.
  for (int64_t row = 0, batch = rows.batch(); row < batch;) {
    Tensor run = self.component(row);
    const int64_t start = rows.offsets[row];
    int64_t end = start;
    for (; row < batch && rows.offsets[row] == end; ++row) end += rows.length(row);
    run.layout.sizes[self.ragged_dim - 1] = end - start;
    device.fill(run, element);
  }
  return self;
}

}  // namespace stridewise::optimized::nested
