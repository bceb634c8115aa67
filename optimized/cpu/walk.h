// Ways through a plan: by rows, by panels of rows, and by boxes that fit in cache.
#pragma once

#include <algorithm>
#include <span>

#include "optimized/plan.h"

namespace stridewise::optimized::cpu {

// Counts through the indices of some axes, the first running fastest.
class Cursor {
 public:
  Cursor(std::span<const Axis> axes, const PerOperand& origin, int64_t index)
      : axes_(axes), address_(origin), indices_(axes.size()) {
    for (std::size_t dim = 0; index != 0; ++dim) {
      indices_[dim] = index % axes[dim].size;
      index /= axes[dim].size;
      address_.advance(axes[dim].stride, indices_[dim]);
    }
  }

  const PerOperand& address() const { return address_; }
  // How many steps remain on the first axis, counting this one.
  int64_t run() const { return axes_.empty() ? 1 : axes_[0].size - indices_[0]; }

  // `steps` is at most `run()`.
  void advance(int64_t steps = 1) {
    for (std::size_t dim = 0; dim < axes_.size(); ++dim, steps = 1) {
      if (indices_[dim] + steps < axes_[dim].size) {
        indices_[dim] += steps;
        return address_.advance(axes_[dim].stride, steps);
      }
      address_.advance(axes_[dim].stride, -indices_[dim]);
      indices_[dim] = 0;
    }
  }

 private:
  std::span<const Axis> axes_;
  PerOperand address_;
  Dims indices_;
};

inline std::span<const Axis> span_of(const Axes& axes) { return {axes.data(), axes.size()}; }

// Calls `visit(address, count)` on the stretches of axis 0 that make up elements [begin, end).
template <class Visit>
void for_each_row(const Plan& plan, int64_t begin, int64_t end, const Visit& visit) {
  for (Cursor cursor(span_of(plan.axes), plan.offset, begin); begin < end;) {
    const int64_t count = std::min(cursor.run(), end - begin);
    visit(cursor.address(), count);
    cursor.advance(count);
    begin += count;
  }
}

// The same with `visit(address, count, rows)`, which takes whole rows of axis 1 together.
template <class Visit>
void for_each_panel(const Plan& plan, int64_t begin, int64_t end, const Visit& visit) {
  const int64_t width = plan.axes[0].size;
  const auto part_of_row = [&](int64_t first, int64_t last) {
    if (first < last) visit(plan.address(first), last - first, 1);
  };
  if (plan.axes.size() == 1) return part_of_row(begin, end);
  int64_t row = (begin + width - 1) / width;
  const int64_t last_row = end / width;
  if (row > last_row) return part_of_row(begin, end);
  part_of_row(begin, row * width);
  if (row < last_row) {
    for (Cursor cursor(span_of(plan.axes).subspan(1), plan.offset, row); row < last_row;) {
      const int64_t rows = std::min(cursor.run(), last_row - row);
      visit(cursor.address(), width, rows);
      cursor.advance(rows);
      row += rows;
    }
  }
  part_of_row(last_row * width, end);
}

using Side = int64_t PerOperand::*;

// The axes that move on one side, by rising distance there.
Dims order_on(const Plan& plan, Side side);

// Cuts a plan into boxes of at most `capacity` elements. Each takes about `run` neighbours from
// each source, and is otherwise as long in the destination as it can be.
class Boxes {
 public:
  Boxes(const Plan& plan, int64_t capacity, int64_t run);

  int64_t count() const { return count_; }
  // It has the axes of the plan, so some may have size 1.
  Plan operator[](int64_t index) const;

 private:
  const Plan& plan_;
  Dims extents_;
  Dims cuts_;  // The axes that are longer than a box.
  int64_t count_ = 1;
};

}  // namespace stridewise::optimized::cpu
