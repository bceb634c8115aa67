#include "reference/copies/clone.h"

#include "reference/copies/conversion.h"
#include "reference/copies/destination.h"
#include "reference/copies/formats.h"
#include "spec/rules/copies/clone.h"
#include "spec/rules/copies/formats.h"

namespace stridewise::reference {
namespace {

Tensor copy_of(const Tensor& self, DType dtype, MemoryFormat format, Preserve edition) {
  Tensor result = new_tensor(dtype, like_layout(self.layout, dtype, format, edition));
  cite(spec::kCloneElements);
  write_all(result, read_all(self, dtype));
  return result;
}

}  // namespace

Tensor contiguous(const Tensor& self, MemoryFormat format) {
  const bool already = is_contiguous(self.layout, format);
  if (format == MemoryFormat::Preserve) {
    require(already, spec::kContiguousNoPreserve);
    cite(spec::kIsContiguousPreserve);
  }
  Tensor result = already ? self : copy_of(self, self.dtype, format, Preserve::Permutation);
  cite(already ? spec::kContiguousSelf : spec::kContiguousCopies, "{} is {}contiguous in {}",
       self.layout, already ? "" : "not ", format);
  if (self.layout.empty() && spec::is_channels_last(format))
    cite(spec::kContiguousEmptyChannelsLast);
  return result;
}

Tensor clone(const Tensor& self, MemoryFormat format, Preserve edition) {
  return copy_of(self, self.dtype, format, edition);
}

Tensor to(const Tensor& self, std::optional<DType> dtype, MemoryFormat format, bool copy,
          Preserve edition) {
  const MemoryFormat suggested = spec::suggested_format(self.layout);
  const bool may_keep = !copy && dtype.value_or(self.dtype) == self.dtype;
  const bool keeps = may_keep && (format == MemoryFormat::Preserve || format == suggested);
  Tensor result = keeps ? self : copy_of(self, dtype.value_or(self.dtype), format, edition);
  cite(keeps ? spec::kToSelf : spec::kToCopies);
  if (may_keep && format != MemoryFormat::Preserve &&
      (self.layout.empty() || keeps != is_contiguous(self.layout, format))) {
    cite(spec::kFormatSuggested, "{} suggests {}", self.layout, suggested);
    cite(spec::kToSuggested, keeps ? "so it is not copied" : "so it is copied");
  }
  return result;
}

Tensor narrow_copy(const Tensor& self, int64_t dim, int64_t start, int64_t length,
                   const Tensor* out) {
  const spec::NarrowedRange range = spec::check_narrow_copy(self, dim, start, length, out);
  Output output(out, self.dtype, range.sizes,
                [&] { return spec::check_new_tensor(range.sizes, self.dtype); });
  cite(spec::kNarrowCopyElements);
  if (out != nullptr && out->sizes() == range.sizes && !is_contiguous(out->layout))
    cite(spec::kNarrowCopyStridedOut);
  Source source{&self};
  for_each_index(range.sizes, [&](Dims index) {
    index[range.dim] += range.start;
    source.addresses.push_back(address(self.layout, index));
  });
  return std::move(output).write(read_each(self, source.addresses, self.dtype), {source});
}

Tensor flip(const Tensor& self, const Dims& dims) {
  const auto flipped = spec::check_flip(self.rank(), dims);
  Tensor result = new_tensor(
      self.dtype,
      like_layout(self.layout, self.dtype, MemoryFormat::Preserve, Preserve::Permutation));
  cite(spec::kFlipCopies);
  cite(spec::kFlipElements);
  for_each_index(self.sizes(), [&](const Dims& index) {
    Dims mirrored = index;
    for (int64_t dim = 0; dim < self.rank(); ++dim) {
      if (flipped[dim]) mirrored[dim] = self.sizes()[dim] - 1 - index[dim];
    }
    write(result, index, read(self, mirrored));
  });
  return result;
}

Tensor cat(const TensorList& tensors, int64_t dim) {
  const spec::Concatenation joined = spec::check_cat(tensors, dim);
  Tensor result = new_tensor(joined.dtype, joined.layout);
  int64_t start = 0;
  for (const Tensor& tensor : tensors) {
    if (tensor.layout.empty()) continue;
    const std::vector<Datum> data = read_all(tensor, joined.dtype);
    auto next = data.begin();
    for_each_index(tensor.sizes(), [&](Dims index) {
      index[joined.dim] += start;
      write(result, index, *next++);
    });
    start += tensor.sizes()[joined.dim];
  }
  return result;
}

}  // namespace stridewise::reference
