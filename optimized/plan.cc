#include "optimized/plan.h"

#include <algorithm>

namespace stridewise::optimized {
namespace {

constexpr PerOperand kUnit{1, 1, 1};

PerOperand scaled(const PerOperand& stride, int64_t count) {
  return {wrapping_mul(stride.to, count), wrapping_mul(stride.from, count),
          wrapping_mul(stride.other, count)};
}

// Subtracting 1 as unsigned sends a stride of 0 to the end.
bool lies_inside(const Axis& inner, const Axis& outer) {
  return static_cast<std::uint64_t>(inner.stride.to) - 1 <
         static_cast<std::uint64_t>(outer.stride.to) - 1;
}

Plan plan_of(const Layout& to, const Layout* from, const Layout* other) {
  Plan plan;
  plan.offset = {to.offset, from ? from->offset : 0, other ? other->offset : 0};
  for (int64_t dim = to.rank() - 1; dim >= 0; --dim) {
    if (to.sizes[dim] == 1) continue;
    plan.axes.push_back(
        {to.sizes[dim],
         {to.strides[dim], from ? from->strides[dim] : 0, other ? other->strides[dim] : 0}});
  }
  simplify(plan);
  return plan;
}

}  // namespace

int64_t Plan::numel() const {
  int64_t product = 1;
  for (const Axis& axis : axes) product *= axis.size;
  return product;
}

PerOperand Plan::address(int64_t index) const {
  PerOperand result = offset;
  for (auto axis = axes.begin(); index != 0; ++axis) {
    result.advance(axis->stride, index % axis->size);
    index /= axis->size;
  }
  return result;
}

Plan make_plan(const Layout& to) { return plan_of(to, nullptr, nullptr); }
Plan make_plan(const Layout& to, const Layout& from) { return plan_of(to, &from, nullptr); }
Plan make_plan(const Layout& to, const Layout& from, const Layout& other) {
  return plan_of(to, &from, &other);
}

void simplify(Plan& plan) {
  Axes& axes = plan.axes;
  if (std::ranges::any_of(axes, [](const Axis& axis) { return axis.size == 0; })) {
    plan = {{Axis{0, kUnit}}, {}};
    return;
  }

  // An insertion sort: ranks are small, and most layouts come in order.
  std::size_t kept = 0;
  for (Axis axis : axes) {
    if (axis.size == 1 || axis.stride == PerOperand{}) continue;
    if (axis.stride.to < 0) {
      plan.offset.advance(axis.stride, axis.size - 1);
      axis.stride = scaled(axis.stride, -1);
    }
    std::size_t place = kept++;
    for (; place > 0 && lies_inside(axis, axes[place - 1]); --place) axes[place] = axes[place - 1];
    axes[place] = axis;
  }
  if (kept == 0) {
    axes = {Axis{1, kUnit}};
    return;
  }

  std::size_t last = 0;
  for (std::size_t next = 1; next < kept; ++next) {
    if (axes[next].stride == scaled(axes[last].stride, axes[last].size)) {
      axes[last].size *= axes[next].size;
    } else {
      axes[++last] = axes[next];
    }
  }
  axes.resize(last + 1);
}

bool writes_once(const Plan& plan) {
  int64_t reach = 0;
  for (const Axis& axis : plan.axes) {
    if (axis.stride.to <= reach) return false;
    reach += axis.stride.to * (axis.size - 1);
  }
  return true;
}

Classification classify(const Plan& plan) {
  const Axis& inner = plan.axes[0];
  if (inner.stride.to != 1) return {};
  if (inner.stride.from == 1) return {plan.axes.size() == 1 ? Pattern::Run : Pattern::Rows};
  if (inner.stride.from == 0) return {};

  const auto across = std::ranges::find_if(
      plan.axes, [](const Axis& axis) { return axis.stride.from == 1 && axis.stride.to != 0; });
  if (across == plan.axes.end()) return {};
  const auto index = static_cast<int>(across - plan.axes.begin());
  const bool packs = inner.size <= kFewChannels && across->stride.to == inner.size;
  const bool splits = across->size <= kFewChannels && inner.stride.from == across->size;
  if (packs && (!splits || inner.size <= across->size)) return {Pattern::Interleave, index};
  return {splits ? Pattern::Deinterleave : Pattern::Transpose, index};
}

}  // namespace stridewise::optimized
