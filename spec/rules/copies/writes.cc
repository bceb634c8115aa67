#include "spec/rules/copies/writes.h"

#include <algorithm>

#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/formats.h"
#include "spec/rules/views/result.h"

namespace stridewise::spec {

Layout check_resize(const Tensor& self, const Dims& sizes) {
  require(std::ranges::none_of(sizes, [](int64_t size) { return size < 0; }), kResizeNotNegative,
          sizes);
  if (sizes == self.sizes()) return self.layout;
  check_result(sizes);
  Layout layout = check_row_major(sizes);
  layout.offset = self.layout.offset;
  check_packed_bytes(sizes, layout.offset, self.dtype);
  return layout;
}

Layout check_restride(Layout layout, DType dtype, std::optional<MemoryFormat> format) {
  if (!format) return layout;
  require(format != MemoryFormat::Preserve, kResizeNoPreserve);
  layout.strides = check_format(layout.sizes, *format).strides;
  if (!layout.empty()) check_packed_bytes(layout.sizes, layout.offset, dtype);
  return layout;
}

std::optional<MemoryFormat> template_format(const Layout& the_template,
                                            std::optional<MemoryFormat> format) {
  return format == MemoryFormat::Preserve ? suggested_format(the_template) : format;
}

void grow_storage(const Tensor& tensor, int64_t length) {
  // No rule, because no case can make a borrowed storage.
  if (!tensor.storage->can_grow()) {
    throw Refusal(ErrorType::RuntimeError, "Trying to resize storage that is not resizable");
  }
  tensor.storage->grow(length * element_size(tensor.dtype));
}

}  // namespace stridewise::spec
