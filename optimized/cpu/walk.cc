#include "optimized/cpu/walk.h"

#include <cstdlib>

namespace stridewise::optimized::cpu {
namespace {

int64_t pieces(int64_t size, int64_t extent) { return (size + extent - 1) / extent; }

}  // namespace

Dims order_on(const Plan& plan, Side side) {
  Dims order;
  for (int64_t dim = 0; dim < std::ssize(plan.axes); ++dim) {
    if (plan.axes[dim].stride.*side != 0) order.push_back(dim);
  }
  std::ranges::sort(order, {}, [&](int64_t dim) { return std::abs(plan.axes[dim].stride.*side); });
  return order;
}

Boxes::Boxes(const Plan& plan, int64_t capacity, int64_t run)
    : plan_(plan), extents_(plan.axes.size(), 1) {
  int64_t volume = 1;
  const auto lengthen = [&](Side side, int64_t wanted) {
    for (const int64_t dim : order_on(plan, side)) {
      const int64_t size = plan.axes[dim].size;
      int64_t& extent = extents_[dim];
      const int64_t rest = volume / extent;
      // An axis that nearly fits is taken whole, and a cut one ends on whole vectors.
      int64_t longer = std::min(size < wanted + wanted / 2 ? size : wanted, capacity / rest);
      if (longer < size && longer > 16) longer &= longer > 64 ? -64 : -16;
      extent = std::max(extent, longer);
      volume = rest * extent;
      if (extent < size) break;
      wanted = pieces(wanted, size);
    }
  };
  lengthen(&PerOperand::from, run);
  lengthen(&PerOperand::other, run);
  lengthen(&PerOperand::to, capacity);
  for (std::size_t dim = 0; dim < extents_.size(); ++dim) {
    if (extents_[dim] == plan.axes[dim].size) continue;
    cuts_.push_back(static_cast<int64_t>(dim));
    count_ *= pieces(plan.axes[dim].size, extents_[dim]);
  }
}

Plan Boxes::operator[](int64_t index) const {
  Plan box = plan_;
  for (const int64_t dim : cuts_) {
    Axis& axis = box.axes[dim];
    const int64_t count = pieces(axis.size, extents_[dim]);
    const int64_t start = index % count * extents_[dim];
    index /= count;
    box.offset.advance(axis.stride, start);
    axis.size = std::min(extents_[dim], axis.size - start);
  }
  return box;
}

}  // namespace stridewise::optimized::cpu
