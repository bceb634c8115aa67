#include "reference/elements.h"

#include <algorithm>

#include "spec/rule.h"

namespace stridewise::reference {
namespace {

SparseStorage& cells_of(const Tensor& tensor) {
  return static_cast<SparseStorage&>(*tensor.storage);
}

}  // namespace

int64_t enumerable_count(const Dims& sizes) {
  const int64_t count = numel(sizes);
  if (count < 0 || count > kMaxElements) {
    throw Unsupported(fmt::format("the reference enumerates at most {} elements", kMaxElements));
  }
  return count;
}

int64_t address(const Layout& layout, const Dims& index) {
  int64_t result = layout.offset;
  for (int64_t dim = 0; dim < layout.rank(); ++dim) result += index[dim] * layout.strides[dim];
  return result;
}

std::vector<int64_t> addresses(const Layout& layout) {
  std::vector<int64_t> result;
  result.reserve(enumerable_count(layout.sizes));
  for_each_index(layout.sizes,
                 [&](const Dims& index) { result.push_back(address(layout, index)); });
  return result;
}

bool overlaps_itself(const Layout& layout) {
  std::vector<int64_t> all = addresses(layout);
  std::ranges::sort(all);
  return std::ranges::adjacent_find(all) != all.end();
}

Datum read(const Tensor& tensor, const Dims& index) {
  return read_address(tensor, address(tensor.layout, index));
}

Datum read_address(const Tensor& tensor, int64_t address) {
  const int64_t width = element_size(tensor.dtype);
  Datum datum;
  datum.certainty = cells_of(tensor).read(
      address * width, std::span(datum.element.bytes).first(width), tensor.dtype);
  return datum;
}

void write(const Tensor& tensor, const Dims& index, const Datum& datum) {
  const int64_t width = element_size(tensor.dtype);
  cells_of(tensor).write(address(tensor.layout, index) * width,
                         std::span(datum.element.bytes).first(width), datum.certainty);
}

Tensor allocate(DType dtype, Layout layout) {
  const int64_t size = storage_needed(layout).value_or(0) * element_size(dtype);
  return {dtype, std::move(layout), std::make_shared<SparseStorage>(size)};
}

}  // namespace stridewise::reference
