#include "reference/copies/writes.h"

#include <algorithm>

#include "reference/copies/conversion.h"
#include "reference/copies/destination.h"
#include "spec/rules/copies/elementwise.h"
#include "spec/rules/copies/formats.h"
#include "spec/rules/copies/overlap.h"
#include "spec/rules/copies/writes.h"

namespace stridewise::reference {

Tensor copy_(const Tensor& self, const Tensor& src) {
  cite(spec::kWriteInPlace);
  if (spec::is_same_view(self, src)) {
    cite(spec::kOverlapSameView);
    return self;
  }
  check_overlap(self, {&src});
  const Dims sizes = spec::check_broadcast(self.sizes(), src.sizes());
  require(sizes == self.sizes(), spec::kWriteShape, self.sizes(), sizes);
  cite(spec::kCopyElements);
  const Source source = broadcast(src, sizes);
  write_from(self, read_each(src, source.addresses, self.dtype), {source});
  return self;
}

Tensor fill_(const Tensor& self, const Scalar& value) {
  cite(spec::kWriteInPlace);
  cite(spec::kFillElements);
  const Datum datum = fill_datum(value, self.dtype);
  if (overlaps_itself(self.layout)) cite(spec::kOverlapFill);
  for_each_index(self.sizes(), [&](const Dims& index) { write(self, index, datum); });
  return self;
}

Tensor resize_(const Tensor& self, const Dims& sizes, std::optional<MemoryFormat> format) {
  const Layout plain = spec::check_resize(self, sizes);
  check_growth(self, plain);
  const Layout layout = spec::check_restride(plain, self.dtype, format);
  cite(spec::kResizeShape);
  cite(spec::kResizeMovesNothing);
  if (!format) cite(sizes == self.sizes() ? spec::kResizeSameShape : spec::kResizeRowMajor);
  return relaid(self, layout);
}

Tensor resize_as_(const Tensor& self, const Tensor& the_template,
                  std::optional<MemoryFormat> format) {
  const std::optional<MemoryFormat> chosen = spec::template_format(the_template.layout, format);
  Tensor result = resize_(self, the_template.sizes(), chosen);
  if (format == MemoryFormat::Preserve) {
    cite(spec::kFormatSuggested, "{} suggests {}", the_template.layout, *chosen);
    cite(spec::kResizeAsPreserve);
  }
  return result;
}

}  // namespace stridewise::reference
