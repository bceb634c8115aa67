#include "optimized/copies/destination.h"

#include "optimized/copies/formats.h"
#include "spec/rules/copies/overlap.h"

namespace stridewise::optimized {
namespace {

// Of a dense tensor that is not empty.
std::pair<int64_t, int64_t> byte_range(const Tensor& tensor) {
  const int64_t width = element_size(tensor.dtype);
  return {tensor.layout.offset * width, (tensor.layout.offset + tensor.numel()) * width};
}

bool fills_a_range(const Layout& layout) {
  return !layout.empty() && is_non_overlapping_and_dense(layout);
}

bool overlaps_partly(const Tensor& to, const Tensor& from) {
  if (to.storage != from.storage || !fills_a_range(to.layout) || !fills_a_range(from.layout))
    return false;
  const auto written = byte_range(to);
  const auto read = byte_range(from);
  if (written == read) return to.layout.strides != from.layout.strides;
  return written.first < read.second && read.first < written.second;
}

}  // namespace

Tensor relaid(const Tensor& tensor, Layout layout) {
  if (!layout.empty()) {
    const int64_t end = layout.offset + layout.numel();
    if (end * element_size(tensor.dtype) > tensor.storage->size()) spec::grow_storage(tensor, end);
  }
  return tensor.with(std::move(layout));
}

Tensor broadcast(const Tensor& tensor, const Dims& sizes) {
  Layout layout{sizes, Dims(sizes.size(), 0), tensor.layout.offset};
  const int64_t added = layout.rank() - tensor.rank();
  for (int64_t dim = 0; dim < tensor.rank(); ++dim) {
    if (tensor.sizes()[dim] != 1) layout.strides[added + dim] = tensor.layout.strides[dim];
  }
  return tensor.with(std::move(layout));
}

void check_overlap(const Tensor& destination, std::initializer_list<const Tensor*> sources) {
  spec::check_not_expanded(destination.layout);
  for (const Tensor* source : sources)
    require(!overlaps_partly(destination, *source), spec::kOverlapPartial);
}

}  // namespace stridewise::optimized
