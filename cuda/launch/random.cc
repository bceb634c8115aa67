#include "cuda/launch/random.h"

#include <algorithm>

#include "cuda/launch/dense.h"
#include "spec/rule.h"

namespace stridewise::cuda {
namespace {

using optimized::Axis;

template <Distribution kDistribution, class... Parameters>
void launch_in_precision(const Launcher& launcher, int words, Grid grid,
                         const Parameters&... parameters) {
  if (words == 1) {
    launcher.launch(Random<kDistribution, 1>{parameters...}, grid);
  } else {
    launcher.launch(Random<kDistribution, 2>{parameters...}, grid);
  }
}

template <class... Parameters>
void launch_distribution(Distribution distribution, const Parameters&... parameters) {
  switch (distribution) {
    case Distribution::Uniform:
      return launch_in_precision<Distribution::Uniform>(parameters...);
    case Distribution::Normal:
      return launch_in_precision<Distribution::Normal>(parameters...);
    case Distribution::Integer:
      return launch_in_precision<Distribution::Integer>(parameters...);
  }
}

}  // namespace

void fill_random(const Launcher& launcher, const Tensor& to, const RandomFill& fill) {
  if (fill.generator != Generator::Philox) {
    throw Unsupported(
        fmt::format("the {} generator runs only on the CPU", name_of(fill.generator)));
  }
  if (to.layout.empty()) return;
  const int words = philox::words_per_number(fill, to.dtype);
  const int64_t group = elements_per_counter(words, is_complex(to.dtype));
  const int64_t width = element_size(to.dtype);

  // The "source" is the row-major numbering. Groups run along its innermost axis.
  const Layout numbering = row_major(to.sizes());
  const optimized::Plan plan = optimized::make_plan(to.layout, numbering);
  const Axis& along =
      *std::ranges::min_element(plan.axes, {}, [](const Axis& axis) { return axis.stride.from; });
  const int64_t step = along.stride.to;
  const bool whole_groups = along.size % group == 0;
  const bool whole_sectors = step == 1 || step * width % kSectorBytes == 0;
  if (plan.axes.size() > 1 && !(whole_groups && whole_sectors)) {
    const Tensor ordered{to.dtype, numbering, launcher.allocate(to.numel() * width)};
    fill_random(launcher, ordered, fill);
    return copy(launcher, to, ordered);
  }

  Indexer<2> groups;
  for (const Axis& axis : plan.axes) {
    if (&axis == &along) {
      add_axis(groups, divide_up(axis.size, group), {step * group, 1});
    } else {
      add_axis(groups, axis.size, {axis.stride.to, axis.stride.from / group});
    }
  }
  const Address address = address_of(to, plan.offset.to);
  const bool aligned = step == 1 && address % std::min<int64_t>(group * width, kWidestWord) == 0;
  const Grid grid = grid_for(groups.count, 1, kRandomThreads);
  launch_distribution(fill.distribution, launcher, words, grid, address, to.dtype, fill, to.numel(),
                      step, aligned, groups);
}

}  // namespace stridewise::cuda
