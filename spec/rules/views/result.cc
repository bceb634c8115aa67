#include "spec/rules/views/result.h"

namespace stridewise::spec {

void check_rank(const Dims& sizes) {
  if (std::ssize(sizes) > kMaxRank) {
    throw Unsupported(fmt::format("a tensor has at most {} dimensions", kMaxRank));
  }
}

void check_result(const Dims& sizes) {
  require(checked_numel(sizes).has_value(), kSizesCountFits);
  check_rank(sizes);
}

void check_list_length(int64_t length) {
  if (length > kMaxListLength) {
    throw Unsupported(fmt::format("a list has at most {} tensors", kMaxListLength));
  }
}

}  // namespace stridewise::spec
