#include "spec/rules/views/lists.h"

namespace stridewise::spec {

int64_t check_unbind(const Dims& sizes, int64_t dim) {
  dim = wrap_dim(dim, std::ssize(sizes));
  require(!sizes.empty(), kUnbindHasDims);
  check_list_length(sizes[dim]);
  return dim;
}

int64_t check_split(const Dims& sizes, int64_t split_size, int64_t dim) {
  require(!sizes.empty(), kSplitHasDims);
  require(split_size >= 0, kSplitSizeNotNegative, split_size);
  dim = wrap_dim(dim, std::ssize(sizes));
  require(split_size > 0 || sizes[dim] == 0, kSplitSizeNotZero, sizes[dim]);
  return dim;
}

int64_t check_split(const Layout& input, const Dims& lengths, int64_t dim) {
  const Dims& sizes = input.sizes;
  check_not_far_negative(lengths);
  require(!sizes.empty(), kSplitHasDims);
  const int64_t wrapped = wrap_dim(dim, std::ssize(sizes));
  Wide sum = 0;
  for (const int64_t length : lengths) {
    require(length >= 0, kSplitLengthsNotNegative, lengths);
    // PyTorch cuts each piece before it looks at the next length, so an overflow comes first.
    note_overflow(input.offset + std::min<Wide>(sum, sizes[wrapped]) * input.strides[wrapped]);
    sum += length;
  }
  require(sum <= INT64_MAX, kSplitSumFits, lengths);
  require(sum == sizes[wrapped], kSplitLengthsCover, sizes[wrapped], dim, lengths);
  check_list_length(std::ssize(lengths));
  return wrapped;
}

int64_t check_chunk(const Dims& sizes, int64_t chunks, int64_t dim) {
  require(!sizes.empty(), kChunkHasDims);
  require(chunks > 0, kChunkCountPositive, chunks);
  return wrap_dim(dim, std::ssize(sizes));
}

int64_t check_item_at(int64_t length, int64_t index) {
  require(index >= -length && index < length, kItemAtInRange, index, length);
  return index < 0 ? index + length : index;
}

}  // namespace stridewise::spec
