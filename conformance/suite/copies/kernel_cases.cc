#include <fmt/core.h>

#include "conformance/suite/copies/families.h"
#include "conformance/suite/copies/roles.h"

namespace stridewise::conformance::copies {
namespace {

using ops::kNone;

// Both sides of the widths of vectors and tiles.
constexpr std::array<int64_t, 12> kSeams{7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65};

bool moves_data(const Role& role) {
  return role.access != Access::Layout ||
         (role.op->effect == Effect::Allocates && role.op != &ops::empty_like);
}

// Guard elements lie before and after it.
Input guarded(Rng& rng, DType dtype, Layout layout) {
  layout.offset = rng.pick({0, 1, 1, 2, 3, 5, 7, 8, 15});
  return make_input(dtype, std::move(layout), 3);
}

Layout run(Rng& rng) {
  const int64_t length = rng.one_in(8) ? rng.pick({127, 129, 255, 257}) : rng.between(3, 70);
  if (rng.one_in(3)) return {{2, length}, {length + rng.between(1, 3), 1}};
  return {{length}, {rng.pick({1, 1, 1, 2})}};
}

Layout tile(Rng& rng) {
  const Dims sizes{rng.pick(kSeams), rng.pick(kSeams)};
  return {sizes, {1, sizes[0] + rng.pick({0, 0, 1})}};
}

// A few channels that are interleaved, or that a row-major copy interleaves.
Layout interleave(Rng& rng) {
  const int64_t channels = rng.pick({2, 3, 3, 4, 5, 6, 8});
  const Dims sizes{rng.between(1, 2), channels, rng.pick({1, 2, 3}), rng.pick({16, 23, 33, 47})};
  if (rng.one_in(2)) return channels_last_layout(sizes);
  return packed_layout({sizes[0], sizes[2], sizes[3], channels}, {0, 3, 1, 2});
}

Layout permutation(Rng& rng) {
  Dims sizes(rng.between(4, 9), 2);
  while (numel(sizes) < 400) ++sizes[rng.below(std::ssize(sizes))];
  return packed_layout(sizes, random_order(rng, std::ssize(sizes)));
}

void add_seams(Suite& suite, const Role& role, DType dtype) {
  const auto add = [&](std::string_view family, int count, Layout (*layout)(Rng&)) {
    repeat(suite, *role.op, fmt::format("{}/{}", role.kind(family), name_of(dtype)), count,
           [&](Scene& scene) {
             scene.plain = true;
             role.call(scene, scene.input(guarded(scene.rng, dtype, layout(scene.rng))));
           });
  };
  add("misaligned", role.access == Access::Layout ? 6 : 14, run);
  // Every library sends `contiguous` and `copy_` to its transposing kernels.
  const int count = role.op == &ops::contiguous ? 12 : (role.op == &ops::copy_ ? 3 : 1);
  add("tiles", count, tile);
  if (role.access == Access::Layout) return;
  add("interleave", count, interleave);
  add("permute", (count + 1) / 2, permutation);
}

// Enough elements, and enough bytes, that threads share the work. No size is round.
Dims large_sizes(DType dtype) {
  if (element_size(dtype) == 1) return {3, 331, 269};
  return element_size(dtype) == 2 ? Dims{3, 229, 193} : Dims{3, 197, 173};
}

void add_large(Suite& suite) {
  const auto add = [&](const Op& op, std::string_view parameter, DType dtype,
                       const Layout& layout) {
    const Role& role = role_of(op, parameter);
    once(suite, op, fmt::format("{}/{}", role.kind("large"), name_of(dtype)), [&](Scene& scene) {
      scene.plain = true;
      role.call(scene, scene.input(make_input(dtype, layout, 1)));
    });
  };
  const auto transposed = [](DType dtype) { return packed_layout(large_sizes(dtype), {0, 2, 1}); };
  const auto padded_rows = [](DType dtype) {
    const Dims sizes = large_sizes(dtype);
    return Layout{{sizes[0] * sizes[1], sizes[2]}, {sizes[2] + 1, 1}, 1};
  };
  for (const DType dtype : kDTypesByWidth) add(ops::contiguous, "self", dtype, transposed(dtype));
  for (const DType dtype : {DType::UInt8, DType::Float32}) {
    const Dims sizes = large_sizes(dtype);
    add(ops::contiguous, "self", dtype, packed_layout(sizes, {1, 2, 0}));
    add(ops::contiguous, "self", dtype, packed_layout({sizes[1], sizes[2], 3}, {2, 0, 1}));
    add(ops::fill_, "self", dtype, padded_rows(dtype));
  }
  add(ops::contiguous, "self", DType::Int32,
      packed_layout({5, 7, 3, 11, 2, 9, 5}, {4, 6, 0, 3, 5, 2, 1}));
  add(ops::copy_, "self", DType::Int16, padded_rows(DType::Int16));
  for (const Op* op :
       {&ops::clone, &ops::narrow_copy, &ops::flip, &ops::cat, &ops::neg, &ops::add}) {
    add(*op, "self", DType::Int32,
        op == &ops::narrow_copy ? padded_rows(DType::Int16) : transposed(DType::Int32));
  }
  suite.call(ops::to, "large", plain_input(DType::UInt8, large_sizes(DType::Float32)),
             {DType::Float32});
  suite.call(ops::to, "large", make_input(DType::Float32, transposed(DType::Float32)),
             {DType::BFloat16, MemoryFormat::Contiguous});

  // Only the sizes of `self` matter, so one element serves.
  const auto like = [&](const Op& op, DType dtype, std::vector<Operand> operands) {
    suite.call(op, fmt::format("large/{}", name_of(dtype)),
               make_input(dtype, {large_sizes(dtype), {0, 0, 0}}), std::move(operands));
  };
  like(ops::zeros_like, DType::Int16, {});
  like(ops::ones_like, DType::Complex128, {});
  like(ops::full_like, DType::Int64, {int64_t{-0x0102030405060708}});
  like(ops::rand_like, DType::Float32, {int64_t{1}});
  like(ops::rand_like, DType::Float32, {int64_t{2}, Generator::Mt19937});
  like(ops::rand_like, DType::BFloat16, {int64_t{3}});
  like(ops::randn_like, DType::Float32, {int64_t{4}});
  like(ops::randint_like, DType::UInt8, {kNone, int64_t{256}, int64_t{5}});
  like(ops::randint_like, DType::Int64, {kNone, int64_t{1} << 40, int64_t{6}});
  suite.call(ops::rand_like, "large/float64",
             make_input(DType::Float64, {large_sizes(DType::Float64), {1, 3, 2}}), {int64_t{7}});
}

void add_huge(Suite& suite, const Role& role) {
  constexpr int64_t k31 = int64_t{1} << 31;
  const std::vector<std::pair<DType, Layout>> inputs{
      {DType::UInt8, {{3}, {k31}}},
      {DType::Int8, {{2, 2}, {k31 + 3, k31 - 1}}},
      {DType::UInt8, {{2, 3}, {3, 1}, 2 * k31 - 2}},
      {DType::Int8, {{2, 40}, {2 * k31, 1}, 1}},
      {DType::UInt8, {{17, 17}, {1, k31 / 8 + 1}}},
      {DType::Float16, {{2, 2}, {1, k31 + 2}}},
      // Only the addresses in bytes are huge.
      {DType::Float32, {{3}, {k31 / 4 + 1}}},
      {DType::Float64, {{2, 2}, {k31 / 4, 1}, 5}},
  };
  for (const auto& input : inputs) {
    repeat(suite, *role.op, role.kind("huge"), 2, [&](Scene& scene) {
      scene.plain = true;
      role.call(scene, scene.input(make_sparse_input(input.first, input.second)));
    });
  }
}

}  // namespace

void add_kernel_cases(Suite& suite) {
  for (const Role& role : all_roles()) {
    add_huge(suite, role);
    if (!moves_data(role)) continue;
    for (const DType dtype : kDTypesByWidth) add_seams(suite, role, dtype);
  }
  add_large(suite);
}

}  // namespace stridewise::conformance::copies
