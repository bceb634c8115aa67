#include "optimized/cpu/elementwise.h"

#include <utility>

#include "optimized/cpu/copy.h"
#include "optimized/cpu/threads.h"
#include "optimized/cpu/walk.h"
#include "optimized/cpu/writer.h"

namespace stridewise::optimized::cpu {
namespace {

// Below this many elements, calling a kernel for each row costs more than gathering the rows.
constexpr int64_t kShortestRow = 64;
constexpr int64_t kBoxBytes = 128 << 10;
static_assert(3 * kBoxBytes <= kScratchBytes);

// Axis 0 of `plan` is contiguous on every side.
void map_rows(RunKernel kernel, const Plan& plan, const Operands& operands, int64_t begin,
              int64_t end, Writer& writer) {
  const auto place = [](const Operand& operand, int64_t address) {
    return operand.data + address * operand.item;
  };
  for_each_row(plan, begin, end, [&](const PerOperand& at, int64_t total) {
    const auto produce = [&](std::byte* to, int64_t first, int64_t count) {
      const std::byte* from = place(operands.from, at.from + first);
      const std::byte* other = place(operands.other, at.other + first);
      writer.read_ahead(from, count * operands.from.item);
      writer.read_ahead(other, count * operands.other.item);
      kernel(to, from, other, count);
    };
    writer.write(place(operands.to, at.to), total, operands.to.item, produce,
                 Writer::short_piece(operands.to.item, operands.from.item + operands.other.item));
  });
}

bool needs_staging(const Plan& plan, const Operand& operand, Side side) {
  if (operand.item == 0) return false;
  int64_t run = 1;
  for (const Axis& axis : plan.axes) {
    if (axis.stride.*side != run) return run < kShortestRow;
    run *= axis.size;
  }
  return false;
}

// Lays one side of `box` out densely from 0, in the order of its axes.
void make_dense(Plan& box, Side side) {
  box.offset.*side = 0;
  int64_t stride = 1;
  for (Axis& axis : box.axes) {
    axis.stride.*side = stride;
    stride *= axis.size;
  }
}

// The copy between one side of `box` and a buffer, which is on the side `dense` of the result.
Plan staging_plan(const Plan& box, Side side, Side dense) {
  const auto on_both = [side](const PerOperand& each) {
    return PerOperand{each.*side, each.*side};
  };
  Plan plan{box.axes, on_both(box.offset)};
  for (Axis& axis : plan.axes) axis.stride = on_both(axis.stride);
  make_dense(plan, dense);
  simplify(plan);
  return plan;
}

// Operands that lack long contiguous rows pass through a buffer, by the copy kernels.
struct Staging {
  bool to;
  bool from;
  bool other;
  Effort gathering;
};

void map_box(RunKernel kernel, const Plan& box, const Operands& operands, Staging staging,
             Writer& writer) {
  Plan rows = box;
  Operands staged = operands;
  std::byte* buffer = scratch(Scratch::Boxes);
  const auto stage = [&](Operand& operand, Side side) {
    operand.data = std::exchange(buffer, buffer + kBoxBytes);
    make_dense(rows, side);
  };
  const auto gather = [&](Operand& operand, Side side) {
    copy_planned(staging_plan(box, side, &PerOperand::to), {buffer, operand.item}, operand.data,
                 staging.gathering);
    stage(operand, side);
  };
  if (staging.from) gather(staged.from, &PerOperand::from);
  if (staging.other) gather(staged.other, &PerOperand::other);
  if (staging.to) stage(staged.to, &PerOperand::to);
  simplify(rows);
  // A box at the edge can be one element wide, and so lose its contiguous axis.
  const PerOperand& inner = rows.axes[0].stride;
  if (inner.to != 1 || inner.from != 1 || (staged.other.item != 0 && inner.other != 1)) {
    rows.axes.insert(rows.axes.begin(), Axis{});
  }
  map_rows(kernel, rows, staged, 0, rows.numel(), writer);
  if (staging.to) {
    copy_planned(staging_plan(box, &PerOperand::to, &PerOperand::from), operands.to, staged.to.data,
                 {});
  }
}

}  // namespace

void map_planned(RunKernel kernel, const Plan& plan, const Operands& operands, Effort effort) {
  if (plan.axes[0].size == 0) return;
  const Staging staging{needs_staging(plan, operands.to, &PerOperand::to),
                        needs_staging(plan, operands.from, &PerOperand::from),
                        needs_staging(plan, operands.other, &PerOperand::other),
                        {.uncached = effort.uncached}};
  if (!staging.to && !staging.from && !staging.other) {
    return parallel_for(effort.threads, plan.numel(), [&](int64_t begin, int64_t end) {
      Writer writer(effort.stores);
      map_rows(kernel, plan, operands, begin, end, writer);
    });
  }
  const int64_t capacity = kBoxBytes / std::max(operands.to.item, operands.from.item);
  if (plan.numel() <= capacity) {
    Writer writer(staging.to ? Stores::Cached : effort.stores);
    return map_box(kernel, plan, operands, staging, writer);
  }
  // Rows are best long, so a box is only a line deep in a source that lies across them.
  const Boxes boxes(plan, capacity, kLine / operands.from.item);
  parallel_for(effort.threads, boxes.count(), [&](int64_t begin, int64_t end) {
    Writer writer(staging.to ? Stores::Cached : effort.stores);
    for (int64_t index = begin; index < end; ++index) {
      map_box(kernel, boxes[index], operands, staging, writer);
    }
  });
}

}  // namespace stridewise::optimized::cpu
