#include <algorithm>

#include "conformance/suite/copies/families.h"
#include "conformance/suite/copies/roles.h"

namespace stridewise::conformance::copies {
namespace {

// At most about 50 elements, whatever the rank.
Dims tiny_sizes(Rng& rng, int64_t rank) {
  Dims sizes(rank);
  for (int64_t& size : sizes) size = rng.between(rank <= 3 ? 2 : 1, rank <= 2 ? 5 : 3);
  while (numel(sizes) > 54) sizes[rng.below(rank)] = 1;
  return sizes;
}

Dims tiny_sizes(Rng& rng) { return tiny_sizes(rng, rng.pick({1, 2, 2, 3, 3, 4, 4, 5})); }

Layout row_major_layout(Rng& rng) { return row_major(tiny_sizes(rng, rng.between(0, 5))); }

Layout offset_layout(Rng& rng) {
  Layout layout = row_major_layout(rng);
  layout.offset = rng.between(1, 9);
  return layout;
}

Layout permuted_layout(Rng& rng) {
  const Dims sizes = tiny_sizes(rng, rng.between(2, 5));
  return packed_layout(sizes, random_order(rng, std::ssize(sizes)));
}

// Widens the steps of one dimension and of all that are slower.
void open_gap(Rng& rng, Layout& layout) {
  const int64_t from = rng.pick(layout.strides);
  const int64_t factor = rng.between(2, 3);
  for (int64_t& stride : layout.strides) {
    if (stride >= from) stride *= factor;
  }
}

Layout gapped_layout(Rng& rng) {
  Layout layout = random_layout(rng, tiny_sizes(rng), Overlap::Never);
  if (storage_needed(layout) == layout.offset + layout.numel()) open_gap(rng, layout);
  return layout;
}

Layout unit_dims_layout(Rng& rng) {
  Layout layout = random_layout(rng, tiny_sizes(rng, rng.between(0, 3)), Overlap::Never);
  for (int64_t added = rng.between(1, 2); added > 0; --added) {
    const int64_t dim = rng.between(0, layout.rank());
    layout.sizes.insert(layout.sizes.begin() + dim, 1);
    layout.strides.insert(
        layout.strides.begin() + dim,
        rng.one_in(12) ? rng.pick({int64_t{1} << 31, int64_t{1} << 40}) : rng.below(14));
  }
  return layout;
}

Layout zero_stride_layout(Rng& rng) {
  Layout layout = random_layout(rng, tiny_sizes(rng), Overlap::Never);
  for (int64_t zeros = rng.between(1, 2); zeros > 0; --zeros)
    layout.strides[rng.below(layout.rank())] = 0;
  return layout;
}

// Small strides, which often tie.
Layout overlapping_layout(Rng& rng) {
  Layout layout{tiny_sizes(rng, rng.between(2, 4))};
  for (int64_t dim = 0; dim < layout.rank(); ++dim) layout.strides.push_back(rng.between(1, 3));
  layout.offset = rng.below(3);
  return layout;
}

Layout empty_layout(Rng& rng) {
  Dims sizes = tiny_sizes(rng);
  for (int64_t zeros = rng.between(1, 2); zeros > 0; --zeros)
    sizes[rng.below(std::ssize(sizes))] = 0;
  if (sizes.size() < 4 || rng.one_in(2)) return random_layout(rng, sizes);
  Layout layout = channels_last_layout(sizes);
  if (rng.one_in(2)) {
    // As a new tensor has it, where a size of 0 counts as 0.
    for (int64_t dim = layout.rank() - 1, faster = 1; dim >= 0; faster = dim--) {
      if (dim == 1) --dim;
      layout.strides[dim] = layout.strides[faster] * sizes[faster];
    }
  }
  return layout;
}

// Sizes of 1 make a tensor contiguous in both formats, and leave it to the strides which it
// suggests.
Layout ambiguous_layout(Rng& rng) {
  Dims sizes = tiny_sizes(rng, rng.pick({4, 4, 5}));
  if (rng.one_in(4)) sizes[1] = 1;
  if (rng.one_in(4)) std::fill(sizes.begin() + 2, sizes.end(), 1);
  Layout layout = rng.one_in(4) ? row_major(sizes) : channels_last_layout(sizes);
  if (rng.one_in(3)) open_gap(rng, layout);
  const int64_t dim = rng.below(layout.rank());
  if (sizes[dim] == 1 && rng.one_in(2)) layout.strides[dim] = rng.below(9);
  return layout;
}

Layout high_rank_layout(Rng& rng) {
  Dims sizes(rng.pick({6, 7, 8, 9, 12, 16, 17, 25, 26, 32, 33, 63, 64}), 1);
  for (int longer = 0; longer < 5; ++longer) sizes[rng.below(std::ssize(sizes))] = 2;
  if (rng.one_in(12)) sizes[rng.below(std::ssize(sizes))] = 0;
  return random_layout(rng, sizes, Overlap::Never);
}

// Empty, with other sizes whose products pass 32 or 64 bits.
Layout vast_empty_layout(Rng& rng) {
  Layout layout{{0}, {rng.below(4)}};
  for (int64_t more = rng.between(1, 3); more > 0; --more) {
    layout.sizes.push_back(
        rng.pick<int64_t>({2, int64_t{1} << 31, (int64_t{1} << 32) + 1, int64_t{1} << 40}));
    layout.strides.push_back(rng.below(4));
  }
  return layout;
}

struct Family {
  std::string_view name;
  int count;  // For each role.
  Layout (*layout)(Rng&);
  bool overlaps = false;
};

constexpr auto kFamilies = std::to_array<Family>({
    {"contiguous", 200, row_major_layout},
    {"offset", 140, offset_layout},
    {"permuted", 240, permuted_layout},
    {"gaps", 280, gapped_layout},
    {"unit-dims", 220, unit_dims_layout},
    {"zero-strides", 160, zero_stride_layout, true},
    {"overlapping", 120, overlapping_layout, true},
    {"empty", 180, empty_layout},
    {"channels-last", 300, ambiguous_layout},
    {"high-rank", 40, high_rank_layout},
    {"overflow", 20, vast_empty_layout},
});

Subject subject_of(Scene& scene, const Family& family) {
  const DType dtype = scene.rng.pick(kDTypes);
  Layout layout = family.layout(scene.rng);
  const int64_t slack =
      (layout.empty() ? layout.offset : 0) + (scene.plain ? 0 : scene.rng.pick({0, 0, 1, 3}));
  return scene.input(make_input(dtype, std::move(layout), slack));
}

// A row-major input seen through the library's own views, so that a write must reach the base.
Subject through_views(Scene& scene) {
  Rng& rng = scene.rng;
  const DType dtype = rng.pick(kDTypes);
  Subject view = scene.input(plain_input(dtype, tiny_sizes(rng, rng.between(1, 4))));
  if (rng.one_in(4)) view.name = scene.step(ops::clone, {view.name});
  for (int64_t steps = rng.between(1, 2); steps > 0; --steps) {
    const int64_t dim = rng.below(view.rank());
    int64_t& size = view.sizes[dim];
    if (rng.one_in(2)) {
      const int64_t other = rng.below(view.rank());
      view.name = scene.step(ops::transpose, {view.name, dim, other});
      std::swap(size, view.sizes[other]);
    } else {
      const int64_t start = rng.below(size);
      const int64_t step = rng.between(1, 2);
      view.name = scene.step(ops::slice, {view.name, dim, start, size, step});
      size = (size - start + step - 1) / step;
    }
  }
  return view;
}

}  // namespace

void add_layout_cases(Suite& suite) {
  for (const Role& role : all_roles()) {
    const Op& op = *role.op;
    for (const Family& family : kFamilies) {
      // A library that takes this `out` for contiguous writes outside its storage. That has one
      // case of its own.
      if (family.overlaps && &role == &role_of(ops::narrow_copy, "out")) continue;
      const auto script = [&](Scene& scene) {
        scene.plain = family.layout == row_major_layout && scene.rng.one_in(2);
        role.call(scene, subject_of(scene, family));
      };
      repeat(suite, op, role.kind(family.name), family.count, script);
      if (op.find("preserve")) {
        repeat(suite, op, role.kind("three-rule/" + std::string(family.name)), family.count / 5,
               script, Preserve::ThreeRule);
      }
    }
    repeat(suite, op, role.kind("through-views"), 140,
           [&](Scene& scene) { role.call(scene, through_views(scene)); });
  }
}

}  // namespace stridewise::conformance::copies
