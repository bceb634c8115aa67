// A layout maps an index to an address: offset + sum(index[d] * strides[d]), counted in elements.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <string>

#include "spec/dtype.h"

namespace stridewise {

inline constexpr int64_t kMaxRank = 64;

// Up to rank 6 a layout allocates nothing.
using Dims = boost::container::small_vector<int64_t, 6>;

// Arithmetic that wraps like PyTorch's, for strides and offsets that address nothing.
constexpr int64_t wrapping_mul(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<std::uint64_t>(left) * static_cast<std::uint64_t>(right));
}
constexpr int64_t wrapping_add(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
}

// For sizes that were checked when their tensor was made.
inline int64_t numel(const Dims& sizes) {
  int64_t product = 1;
  for (const int64_t size : sizes) product = wrapping_mul(product, size);
  return product;
}

// Nothing if the product passes int64, or passes uint64 before it meets a size of 0.
std::optional<int64_t> checked_numel(const Dims& sizes);

struct Layout {
  Dims sizes;
  Dims strides;
  int64_t offset = 0;

  int64_t rank() const { return static_cast<int64_t>(sizes.size()); }
  int64_t numel() const { return stridewise::numel(sizes); }
  bool empty() const { return numel() == 0; }
  bool operator==(const Layout&) const = default;
};

// Row-major strides at offset 0. A size of 0 counts as 1.
Layout row_major(Dims sizes);

// The length of the shortest storage that holds `layout` (0 if it is empty), or nothing if that
// passes int64. No size, stride or offset may be negative.
std::optional<int64_t> storage_needed(const Layout& layout);

// "[2, 3]", as in PyTorch's messages.
std::string to_string(const Dims& dims);
// "(2,3):(1,2)+4" is sizes, strides and offset.
std::string to_string(const Layout& layout);

}  // namespace stridewise
