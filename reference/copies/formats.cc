#include "reference/copies/formats.h"

#include "reference/elements.h"
#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/formats.h"

namespace stridewise::reference {
namespace {

// The same elements, so that row-major order visits them in the order of `format`.
Layout in_order_of(const Layout& layout, MemoryFormat format) {
  Layout ordered{.offset = layout.offset};
  for (const int64_t dim : spec::format_order(format, layout.rank())) {
    ordered.sizes.insert(ordered.sizes.begin(), layout.sizes[dim]);
    ordered.strides.insert(ordered.strides.begin(), layout.strides[dim]);
  }
  return ordered;
}

bool has_strides_of_new_tensor(const Layout& layout, MemoryFormat format) {
  const Dims fresh = spec::packed_strides(layout.sizes, spec::format_order(format, layout.rank()));
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    if (layout.sizes[dim] != 1 && layout.strides[dim] != fresh[dim]) return false;
  }
  return true;
}

Layout three_rule_layout(const Layout& input, DType dtype) {
  const MemoryFormat format = spec::suggested_format(input);
  Layout layout = spec::check_new_tensor(input.sizes, dtype, format);
  cite(spec::kFormatSuggested, "{} suggests {}", input, format);
  cite(format == MemoryFormat::Contiguous ? spec::kPreserveContiguous : spec::kPreserveChannelsLast,
       "{} is not dense, and suggests {}", input, format);
  return layout;
}

}  // namespace

bool is_contiguous(const Layout& layout, MemoryFormat format) {
  if (!spec::has_rank_for(format, layout.rank())) return false;
  if (layout.empty() && spec::is_channels_last(format))
    return has_strides_of_new_tensor(layout, format);
  int64_t next = layout.offset;
  for (const int64_t address : addresses(in_order_of(layout, format))) {
    if (address != next++) return false;
  }
  return true;
}

bool is_non_overlapping_and_dense(const Layout& layout) {
  const int64_t count = enumerable_count(layout.sizes);
  std::vector<bool> taken(count);
  for (const int64_t address : addresses(layout)) {
    const int64_t place = address - layout.offset;
    if (place >= count || taken[place]) return false;
    taken[place] = true;
  }
  return true;
}

bool ask_is_contiguous(const Tensor& self, MemoryFormat format) {
  const bool answer = is_contiguous(self.layout, format);
  if (!spec::has_rank_for(format, self.rank())) {
    cite(spec::kIsContiguousRank, "the rank is {}", self.rank());
  } else if (!self.layout.empty()) {
    cite(spec::kIsContiguousAddresses, "in that order the addresses are {}consecutive",
         answer ? "" : "not ");
  } else {
    cite(spec::is_channels_last(format) ? spec::kIsContiguousEmptyChannelsLast
                                        : spec::kIsContiguousEmpty);
  }
  if (format == MemoryFormat::Preserve) cite(spec::kIsContiguousPreserve);
  return answer;
}

bool ask_is_non_overlapping_and_dense(const Tensor& self) {
  const bool answer = is_non_overlapping_and_dense(self.layout);
  cite(spec::kDenseAddresses,
       answer ? "no address is skipped or repeated" : "an address is skipped or repeated");
  return answer;
}

Layout like_layout(const Layout& input, DType dtype, MemoryFormat format, Preserve edition) {
  if (format != MemoryFormat::Preserve) return spec::check_new_tensor(input.sizes, dtype, format);
  if (is_non_overlapping_and_dense(input)) {
    cite(spec::kPreserveDense, "{} is dense, so its strides are kept", input);
    return spec::check_strided(input.sizes, input.strides, dtype);
  }
  if (edition == Preserve::ThreeRule) return three_rule_layout(input, dtype);
  const Dims order = spec::order_by_stride(input.sizes, {&input.strides, 1});
  cite(spec::kPreservePermutation, "{} is not dense; from fastest to slowest its dimensions are {}",
       input, order);
  return spec::check_strided(input.sizes, spec::packed_strides(input.sizes, order), dtype);
}

}  // namespace stridewise::reference
