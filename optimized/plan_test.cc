#include "optimized/plan.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace stridewise::optimized {
namespace {

using Visits = std::set<std::array<int64_t, 3>>;

int64_t address_of(const Layout& layout, int64_t index) {
  int64_t address = layout.offset;
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    address += index % layout.sizes[dim] * layout.strides[dim];
    index /= layout.sizes[dim];
  }
  return address;
}

int64_t draw(int64_t low, int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Dims draw_sizes() {
  Dims sizes(draw(0, 5));
  for (int64_t& size : sizes) size = draw(0, 30) == 0 ? 0 : draw(1, 4);
  return sizes;
}

// Mostly row-major, so that axes fuse.
Layout draw_layout(const Dims& sizes) {
  Layout layout = row_major(sizes);
  layout.offset = draw(0, 9);
  for (int64_t& stride : layout.strides) {
    if (draw(0, 3) == 0) stride = draw(-6, 6);
  }
  return layout;
}

RC_GTEST_PROP(Plan, VisitsTheAddressesOfItsLayouts, ()) {
  const Dims sizes = draw_sizes();
  const Layout to = draw_layout(sizes);
  const Layout from = draw_layout(sizes);
  const Layout other = draw_layout(sizes);
  Visits wanted;
  for (int64_t index = 0; index < to.numel(); ++index) {
    wanted.insert({address_of(to, index), address_of(from, index), address_of(other, index)});
  }
  const Plan plan = make_plan(to, from, other);
  Visits visited;
  std::set<int64_t> written;
  for (int64_t index = 0; index < plan.numel(); ++index) {
    const PerOperand address = plan.address(index);
    visited.insert({address.to, address.from, address.other});
    written.insert(address.to);
  }
  RC_ASSERT(visited == wanted);
  RC_ASSERT(!writes_once(plan) || std::ssize(written) == plan.numel());
}

TEST(Plan, FusesWhatStaysAdjacentOnBothSides) {
  const Plan plan = make_plan(row_major({2, 1, 5, 7, 3}), {{2, 1, 5, 7, 3}, {105, 9, 7, 1, 35}, 0});
  EXPECT_EQ(plan.axes, (Axes{{3, {1, 35}}, {35, {3, 1}}, {2, {105, 105}}}));
}

TEST(Plan, NamesThePattern) {
  const auto pattern = [](const Dims& sizes, const Dims& strides) {
    return classify(make_plan(row_major(sizes), {sizes, strides, 0})).pattern;
  };
  EXPECT_EQ(pattern({8, 9}, {9, 1}), Pattern::Run);
  EXPECT_EQ(pattern({8, 9}, {0, 1}), Pattern::Rows);
  EXPECT_EQ(pattern({8, 9}, {1, 8}), Pattern::Transpose);
  EXPECT_EQ(pattern({8, 3}, {1, 8}), Pattern::Interleave);
  EXPECT_EQ(pattern({3, 8}, {1, 3}), Pattern::Deinterleave);
  EXPECT_EQ(pattern({8, 9}, {18, 2}), Pattern::General);
  EXPECT_EQ(pattern({8, 9}, {1, 0}), Pattern::General);
}

}  // namespace
}  // namespace stridewise::optimized
