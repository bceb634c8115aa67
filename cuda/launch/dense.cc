#include "cuda/launch/dense.h"

#include "cuda/launch/transpose.h"

namespace stridewise::cuda {
namespace {

using optimized::make_plan;
using optimized::Plan;

// Below this, two more launches cost more than narrow words do.
constexpr int64_t kShortestSplitRun = int64_t{1} << 18;

// Calls `launch` with the loop in its widest words. A long run with ragged ends becomes three.
template <class Launch>
void in_widest_words(Loop loop, Launch launch) {
  const optimized::Axis inner = loop.axes[0];
  const bool has_source = loop.from != 0;
  const bool is_long_run =
      loop.axes.size() == 1 && inner.stride.to == 1 && inner.size * loop.width >= kShortestSplitRun;
  const bool moves_in_step = inner.stride.from == 1 && (loop.to - loop.from) % kWidestWord == 0;
  if (!is_long_run || (has_source && !moves_in_step)) {
    widen(loop);
    return launch(loop);
  }
  const int64_t bytes = inner.size * loop.width;
  const auto head = static_cast<int64_t>(-loop.to % kWidestWord);
  const int64_t tail = (bytes - head) % kWidestWord;
  for (const int64_t length : {head, bytes - head - tail, tail}) {
    Loop part = loop;
    part.axes[0].size = length / loop.width;
    widen(part);
    if (length > 0) launch(part);
    loop.to += length;
    if (has_source) loop.from += length;
  }
}

void copy_words(const Launcher& launcher, Loop loop) {
  // Rows that became single words may leave a transpose.
  Plan plan{loop.axes};
  optimized::simplify(plan);
  loop.axes = plan.axes;
  if (try_transpose(launcher, loop)) return;
  visit_word(loop.width, [&]<class W>(W) {
    const Copy<W> kernel{{loop.to}, {loop.from}, indexer_of<2>(loop.axes)};
    launcher.launch(kernel, grid_for(kernel.items.count));
  });
}

}  // namespace

void copy(const Launcher& launcher, const Tensor& to, const Tensor& from) {
  if (to.layout.empty()) return;
  const Plan plan = make_plan(to.layout, from.layout);
  const Loop loop{plan.axes, element_size(to.dtype), address_of(to, plan.offset.to),
                  address_of(from, plan.offset.from)};
  if (to.dtype == from.dtype) {
    return in_widest_words(loop, [&](const Loop& part) { copy_words(launcher, part); });
  }
  const Indexer<2> items = indexer_of<2>(plan.axes);
  visit_dtype(from.dtype, [&]<class T>(T) {
    launcher.launch(Convert<ExactType<T>>{loop.to, loop.from, to.dtype, from.dtype, items},
                    grid_for(items.count));
  });
}

void fill(const Launcher& launcher, const Tensor& to, const Element& value) {
  if (to.layout.empty()) return;
  const Plan plan = make_plan(to.layout);
  const Element pattern = repeated(value, to.dtype);
  const Loop whole{plan.axes, element_size(to.dtype), address_of(to, plan.offset.to), 0};
  in_widest_words(whole, [&](const Loop& loop) {
    visit_word(loop.width, [&]<class W>(W) {
      const Fill<W> kernel{{loop.to}, pattern.as<W>(), indexer_of<1>(loop.axes)};
      launcher.launch(kernel, grid_for(kernel.items.count));
    });
  });
}

void neg(const Launcher& launcher, const Tensor& to, const Tensor& from) {
  if (to.layout.empty()) return;
  const Plan plan = make_plan(to.layout, from.layout);
  const Negate kernel{address_of(to, plan.offset.to), address_of(from, plan.offset.from), to.dtype,
                      indexer_of<2>(plan.axes)};
  launcher.launch(kernel, grid_for(kernel.items.count));
}

void add(const Launcher& launcher, const Tensor& to, const Tensor& left, const Tensor& right) {
  if (to.layout.empty()) return;
  const Plan plan = make_plan(to.layout, left.layout, right.layout);
  const Add kernel{address_of(to, plan.offset.to), address_of(left, plan.offset.from),
                   address_of(right, plan.offset.other), to.dtype, indexer_of<3>(plan.axes)};
  launcher.launch(kernel, grid_for(kernel.items.count));
}

}  // namespace stridewise::cuda
