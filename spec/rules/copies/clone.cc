#include "spec/rules/copies/clone.h"

#include <algorithm>

#include "spec/rules/common.h"
#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/elementwise.h"
#include "spec/rules/copies/formats.h"
#include "spec/rules/views/ranges.h"

namespace stridewise::spec {
namespace {

bool is_empty_vector(const Tensor& tensor) { return tensor.rank() == 1 && tensor.sizes()[0] == 0; }

Dims joined_sizes(const TensorList& tensors, const Tensor& first, int64_t dim) {
  Dims sizes = first.sizes();
  sizes[dim] = 0;
  bool overflowed = false;
  for (std::size_t position = 0; position < tensors.size(); ++position) {
    const Tensor& tensor = tensors[position];
    if (is_empty_vector(tensor)) {
      if (first.rank() > 1) cite(kCatSkipsEmptyVector, "tensor {} is skipped", position);
      continue;
    }
    require(tensor.rank() == first.rank(), kCatSameRank, first.rank(), tensor.rank());
    for (int64_t other = 0; other < first.rank(); ++other) {
      require(other == dim || tensor.sizes()[other] == sizes[other], kCatSameSizes, dim,
              sizes[other], tensor.sizes()[other], position);
    }
    overflowed |= __builtin_add_overflow(sizes[dim], tensor.sizes()[dim], &sizes[dim]);
  }
  require(!overflowed, kCatLengthFits, dim);
  return sizes;
}

}  // namespace

NarrowedRange check_narrow_copy(const Tensor& self, int64_t dim, int64_t start, int64_t length,
                                const Tensor* out) {
  require(self.rank() > 0, kNarrowHasDims);
  if (out != nullptr) require(out->dtype == self.dtype, kNarrowCopyOutDType);
  require(dim < self.rank(), kNarrowCopyDim);
  NarrowedRange range{wrap_dim(dim, self.rank()), start, self.sizes()};
  const int64_t size = range.sizes[range.dim];
  require(start >= -size && start <= size, kNarrowStartInRange, -size, size, start);
  if (start < 0) range.start += size;
  require(length >= 0 && length <= size - range.start, kNarrowCopyLength, range.start, length,
          size);
  range.sizes[range.dim] = length;
  return range;
}

std::bitset<kMaxRank> check_flip(int64_t rank, const Dims& dims) {
  std::bitset<kMaxRank> flipped;
  for (const int64_t given : dims) {
    const int64_t dim = wrap_dim(given, rank);
    require(!flipped[dim], kFlipDistinct, dim);
    flipped.set(dim);
  }
  return flipped;
}

Concatenation check_cat(const TensorList& tensors, int64_t dim) {
  require(!tensors.empty(), kCatNotEmpty);
  for (std::size_t position = 0; position < tensors.size(); ++position) {
    require(tensors[position].rank() > 0, kCatNoScalar, position);
  }
  Dims sizes{0};
  if (const auto first = std::ranges::find_if_not(tensors, is_empty_vector);
      first != tensors.end()) {
    dim = wrap_dim(dim, first->rank());
    sizes = joined_sizes(tensors, *first, dim);
  } else if (dim != 0 && dim != -1) {
    cite(kCatSkipsEmptyVector, "every tensor is skipped, so dim is not checked");
  }
  cite(kCatElements);
  DType dtype = tensors[0].dtype;
  MemoryFormat format = suggested_format(tensors[0].layout);
  for (const Tensor& tensor : tensors) {
    dtype = promote(dtype, tensor.dtype);
    if (suggested_format(tensor.layout) != format) format = MemoryFormat::Contiguous;
  }
  Layout layout = check_new_tensor(sizes, dtype, format);
  cite(kCatFormat, "the format is {}", format);
  return {dim, dtype, std::move(layout)};
}

}  // namespace stridewise::spec
