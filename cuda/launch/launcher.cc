#include "cuda/launch/launcher.h"

#include <algorithm>

#include "spec/rule.h"

namespace stridewise::cuda {

Grid grid_of(int64_t blocks, int threads) {
  if (blocks > INT32_MAX) throw Unsupported("too many elements for one CUDA grid");
  return {static_cast<int>(blocks), threads};
}

Grid grid_for(int64_t count, int items_per_thread, int threads) {
  const int64_t warps = divide_up(count, items_per_thread * kWarpSize);
  const int64_t needed = std::min({count, warps * kWarpSize, int64_t{threads}});
  return grid_of(divide_up(count, needed * items_per_thread), static_cast<int>(needed));
}

Address address_of(const StoragePtr& storage, DType dtype, int64_t offset) {
  return dynamic_cast<const Buffer&>(*storage).address() +
         wrapping_mul(offset, element_size(dtype));
}

void widen(Loop& loop, uint64_t alignment) {
  optimized::Axis& inner = loop.axes[0];
  if (inner.stride.to != 1 || (loop.from != 0 && inner.stride.from != 1)) return;
  const std::span outer(loop.axes.data() + 1, loop.axes.size() - 1);
  alignment |= loop.to | loop.from | (inner.size * loop.width) | kWidestWord;
  for (const optimized::Axis& axis : outer) {
    if (axis.size > 1) alignment |= (axis.stride.to | axis.stride.from) * loop.width;
  }
  const int64_t factor = (int64_t{1} << std::countr_zero(alignment)) / loop.width;
  loop.width *= factor;
  inner.size /= factor;
  for (optimized::Axis& axis : outer) {
    axis.stride.to /= factor;
    axis.stride.from /= factor;
  }
}

Element repeated(const Element& value, DType dtype) {
  Element result;
  for (std::size_t i = 0; i < result.bytes.size(); ++i) {
    result.bytes[i] = value.bytes[i % element_size(dtype)];
  }
  return result;
}

void refuse_axes() {
  throw Unsupported(fmt::format("the CUDA kernels take at most {} separate dimensions", kMaxAxes));
}

}  // namespace stridewise::cuda
