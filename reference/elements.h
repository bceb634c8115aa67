// The reference's only way to the elements of a tensor: one index, and one address, at a time.
#pragma once

#include <utility>
#include <vector>

#include "reference/storage.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::reference {

// The reference answers `Unsupported` rather than enumerate more elements than this.
inline constexpr int64_t kMaxElements = int64_t{1} << 22;

// The number of elements, if it is within the limit.
int64_t enumerable_count(const Dims& sizes);

// Calls `visit(index)` for every index of `sizes`, in row-major order.
template <class Visit>
void for_each_index(const Dims& sizes, Visit visit) {
  Dims index(sizes.size(), 0);
  for (int64_t left = enumerable_count(sizes); left > 0; --left) {
    visit(std::as_const(index));
    for (auto dim = std::ssize(sizes) - 1; dim >= 0 && ++index[dim] == sizes[dim]; --dim) {
      index[dim] = 0;
    }
  }
}

int64_t address(const Layout& layout, const Dims& index);
// Of every element, in row-major order.
std::vector<int64_t> addresses(const Layout& layout);
// Whether two elements have one address.
bool overlaps_itself(const Layout& layout);

// One element, and how much the spec says about it.
struct Datum {
  Element element;
  Certainty certainty = Certainty::Exact;
};

Datum read(const Tensor& tensor, const Dims& index);
Datum read_address(const Tensor& tensor, int64_t address);
void write(const Tensor& tensor, const Dims& index, const Datum& datum);

// An unwritten tensor on the shortest storage that holds it.
Tensor allocate(DType dtype, Layout layout);

}  // namespace stridewise::reference
