#include "optimized/cpu/copy.h"

#include <cstdlib>

#include "optimized/cpu/channels.h"
#include "optimized/cpu/threads.h"
#include "optimized/cpu/transpose.h"
#include "optimized/cpu/walk.h"
#include "optimized/cpu/writer.h"

namespace stridewise::optimized::cpu {
namespace {

constexpr int64_t kWidestElement = 16;
// A shorter row is cheaper to store than to stream.
constexpr int64_t kShortestStreamedRow = 4 * kLine;
constexpr int64_t kSmallBoxBytes = 16 << 10;  // Fits the first level of cache.
constexpr int64_t kBoxBytes = 128 << 10;
constexpr int64_t kBoxRunBytes = 4 * kLine;

void stream_row(const Panel& row, Writer& writer) {
  const Step& inner = row.inner;
  if (inner.from == row.item) return writer.copy(row.to, row.from, inner.count * row.item);
  if (inner.from == 0 && is_element_size(row.item)) {
    return writer.fill(row.to, row.from, row.item, inner.count);
  }
  const bool near = std::abs(inner.from) <= kLine;
  const auto produce = [&](std::byte* place, int64_t first, int64_t count) {
    const std::byte* from = row.from + first * inner.from;
    if (near && inner.from < 0 && row.outer.from != 0) {
      // Rows that are read backwards start where no hardware prefetcher expects them.
      prefetch(from + row.outer.from + count * inner.from, -count * inner.from);
    } else if (near) {
      writer.read_ahead(from, count * inner.from);
    } else {
      const int64_t next = std::min(count, inner.count - first - count);
      for (int64_t item = 0; item < next; ++item)
        prefetch(from + (count + item) * inner.from, row.item);
    }
    copy_panel({place, from, row.item, {count, inner.to, inner.from}});
  };
  writer.write(row.to, inner.count, row.item, produce,
               near ? 2 * Writer::short_piece(row.item, std::abs(inner.from)) : Writer::kPiece);
}

void stream_panel(const Panel& panel, Writer& writer) {
  const Step& outer = panel.outer;
  const int64_t row_bytes = panel.inner.count * panel.item;
  if (panel.inner.to != panel.item) return copy_panel(panel);
  if (outer.to == row_bytes && row_bytes <= Writer::kPiece / 2) {
    writer.write(panel.to, outer.count, row_bytes, [&](std::byte* to, int64_t first, int64_t rows) {
      copy_panel({to,
                  panel.from + first * outer.from,
                  panel.item,
                  panel.inner,
                  {rows, outer.to, outer.from}});
    });
  } else if (row_bytes < kShortestStreamedRow) {
    copy_panel(panel);
  } else {
    for (int64_t row = 0; row < outer.count; ++row) {
      stream_row({panel.to + row * outer.to,
                  panel.from + row * outer.from,
                  panel.item,
                  panel.inner,
                  {1, outer.to, outer.from}},
                 writer);
    }
  }
}

// A copy of items, which are elements or whole short rows. Its plan counts bytes.
struct ItemCopy {
  Plan plan;
  std::byte* to;
  const std::byte* from;
  int64_t item;

  void run(const Plan& part, int64_t begin, int64_t end, Writer* streaming) const {
    const PerOperand inner = part.axes[0].stride;
    const PerOperand outer = part.axes.size() > 1 ? part.axes[1].stride : PerOperand{};
    for_each_panel(part, begin, end, [&](const PerOperand& at, int64_t count, int64_t rows) {
      const Panel panel{to + at.to,
                        from + at.from,
                        item,
                        {count, inner.to, inner.from},
                        {rows, outer.to, outer.from}};
      streaming ? stream_panel(panel, *streaming) : copy_panel(panel);
    });
  }

  // True if going in the destination's order would use only part of each source line.
  bool wastes_lines() const {
    const int64_t inner = std::abs(plan.axes[0].stride.from);
    return item < kBoxRunBytes && inner > kLine && plan.numel() * item > kSmallBoxBytes &&
           std::ranges::any_of(plan.axes, [&](const Axis& axis) {
             return axis.stride.from != 0 &&
                    std::abs(axis.stride.from) < std::min(inner, kBoxRunBytes);
           });
  }
};

ItemCopy as_items(const Plan& plan, Pattern pattern, Operand to, const std::byte* from) {
  ItemCopy copy{plan, to.data + plan.offset.to * to.item, from + plan.offset.from * to.item,
                to.item};
  copy.plan.offset = {};
  Axes& axes = copy.plan.axes;
  for (Axis& axis : axes) axis.stride = {axis.stride.to * to.item, axis.stride.from * to.item};
  if (pattern == Pattern::Rows && axes[0].size * to.item <= Writer::kPiece / 2) {
    copy.item *= axes[0].size;
    axes.erase(axes.begin());
  }
  return copy;
}

// Puts the two longest axes first, for a box that is in cache whatever the order.
void lengthen_panels(Plan& box) {
  const auto size_of = [&](std::size_t dim) { return box.axes[dim].size; };
  if (box.axes.size() < 3 || size_of(0) * size_of(1) >= kLine) return;
  std::ranges::partial_sort(box.axes, box.axes.begin() + 2, std::greater(), &Axis::size);
}

// Items that are whole lines can be streamed in any order, so they go in that of the source.
bool try_scatter_lines(const ItemCopy& copy, int threads) {
  const auto on_lines = [](const Axis& axis) { return axis.stride.to % kLine == 0; };
  if (copy.item % (2 * kLine) != 0 || misalignment(copy.to, kLine) != 0 ||
      !std::ranges::all_of(copy.plan.axes, on_lines)) {
    return false;
  }
  Plan plan = copy.plan;
  const auto adjacent =
      std::ranges::find(plan.axes, copy.item, [](const Axis& axis) { return axis.stride.from; });
  if (adjacent == plan.axes.end() || adjacent->size < 8) return false;
  std::rotate(plan.axes.begin(), adjacent, adjacent + 1);
  const int64_t step = plan.axes[0].stride.to;
  parallel_for(threads, plan.numel(), [&](int64_t begin, int64_t end) {
    for_each_row(plan, begin, end, [&](const PerOperand& at, int64_t count) {
      for (int64_t index = 0; index < count; ++index) {
        copy_bytes(copy.to + at.to + index * step, copy.from + at.from + index * copy.item,
                   copy.item, Stores::Streamed);
      }
    });
    finish_streaming();
  });
  return true;
}

void copy_items(const ItemCopy& copy, Effort effort) {
  if (effort.stores == Stores::Streamed && try_scatter_lines(copy, effort.threads)) return;
  const Axes& axes = copy.plan.axes;
  const bool tiny_panels = axes.size() > 2 && axes[0].size * axes[1].size * copy.item < 4 * kLine &&
                           axes[0].size * axes[1].size < kLine / 2;
  const bool boxed = tiny_panels || copy.wastes_lines();
  if (!boxed) {
    return parallel_for(effort.threads, copy.plan.numel(), [&](int64_t begin, int64_t end) {
      Writer writer(effort.stores);
      copy.run(copy.plan, begin, end, effort.stores == Stores::Streamed ? &writer : nullptr);
    });
  }
  const Boxes boxes(copy.plan, (tiny_panels ? kSmallBoxBytes : kBoxBytes) / copy.item,
                    std::clamp<int64_t>(kBoxRunBytes / copy.item, 4, 128));
  parallel_for(effort.threads, boxes.count(), [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      Plan box = boxes[index];
      lengthen_panels(box);
      copy.run(box, 0, box.numel(), nullptr);
    }
  });
}

void copy_run(std::byte* to, const std::byte* from, int64_t bytes, Effort effort) {
  parallel_for(effort.threads, (bytes + kLine - 1) / kLine, [=](int64_t begin, int64_t end) {
    begin *= kLine;
    copy_bytes(to + begin, from + begin, std::min(end * kLine, bytes) - begin, effort.stores);
    if (effort.stores == Stores::Streamed) finish_streaming();
  });
}

// Takes short rows as elements, if that leaves whole strides. Complex numbers split in two, or the
// pixels of an RGBA image, then get the kernels of their size.
bool widen(Plan& plan, int64_t item) {
  const int64_t width = plan.axes[0].size;
  if (width * item > kWidestElement || !is_element_size(width * item)) return false;
  const auto whole = [width](const Axis& axis) {
    return axis.stride.to % width == 0 && axis.stride.from % width == 0;
  };
  if (!std::all_of(plan.axes.begin() + 1, plan.axes.end(), whole)) return false;
  plan.axes.erase(plan.axes.begin());
  for (Axis& axis : plan.axes) axis.stride = {axis.stride.to / width, axis.stride.from / width};
  plan.offset = {};
  return true;
}

}  // namespace

void copy_planned(const Plan& plan, Operand to, const std::byte* from, Effort effort) {
  if (plan.axes[0].size == 0) return;
  const Classification shape = classify(plan);
  if (shape.pattern == Pattern::Run) {
    return copy_run(to.data + plan.offset.to * to.item, from + plan.offset.from * to.item,
                    plan.axes[0].size * to.item, effort);
  }
  if (shape.pattern == Pattern::Rows) {
    if (Plan wide = plan; widen(wide, to.item)) {
      return copy_planned(wide, {to.data + plan.offset.to * to.item, to.item * plan.axes[0].size},
                          from + plan.offset.from * to.item, effort);
    }
  }
  if (shape.across != 0 &&
      (try_channels(plan, shape, to, from, effort) || try_transpose(plan, to, from, effort))) {
    return;
  }
  copy_items(as_items(plan, shape.pattern, to, from), effort);
}

}  // namespace stridewise::optimized::cpu
