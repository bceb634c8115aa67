#include "optimized/copies/writes.h"

#include "optimized/copies/destination.h"
#include "spec/rules/copies/elementwise.h"
#include "spec/rules/copies/overlap.h"
#include "spec/rules/copies/values.h"

namespace stridewise::optimized {

Tensor copy_(Device& device, const Tensor& self, const Tensor& src) {
  if (spec::is_same_view(self, src)) return self;
  check_overlap(self, {&src});
  if (src.sizes() == self.sizes()) {
    device.copy(self, src);
  } else {
    const Dims sizes = spec::check_broadcast(self.sizes(), src.sizes());
    require(sizes == self.sizes(), spec::kWriteShape, self.sizes(), sizes);
    device.copy(self, broadcast(src, sizes));
  }
  return self;
}

Tensor fill_(Device& device, const Tensor& self, const Scalar& value) {
  device.fill(self, spec::check_fill_value(value, self.dtype));
  return self;
}

Tensor resize_(const Tensor& self, const Dims& sizes, std::optional<MemoryFormat> format) {
  if (!format && sizes == self.sizes()) return self;
  return relaid(self, spec::check_restride(spec::check_resize(self, sizes), self.dtype, format));
}

Tensor resize_as_(const Tensor& self, const Tensor& the_template,
                  std::optional<MemoryFormat> format) {
  return resize_(self, the_template.sizes(), spec::template_format(the_template.layout, format));
}

}  // namespace stridewise::optimized
