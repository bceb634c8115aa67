// Reads tensors back through transfers alone, with no help from the implementation's own ops.
#pragma once

#include "conformance/answer.h"

namespace stridewise::conformance {

// The most elements that an answer lists for one step or one storage.
inline constexpr int64_t kMaxListedElements = int64_t{1} << 22;

class TooLarge : public std::runtime_error {
 public:
  explicit TooLarge(const std::string& what);
};

// Nothing if the layout reaches outside its storage.
std::optional<Elements> download(const Tensor& tensor);

Elements download(const Storage& storage, DType dtype, const std::vector<int64_t>& addresses);

}  // namespace stridewise::conformance
