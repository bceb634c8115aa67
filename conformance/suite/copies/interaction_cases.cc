#include <algorithm>

#include "conformance/suite/copies/families.h"
#include "conformance/suite/copies/scene.h"

namespace stridewise::conformance::copies {
namespace {

Layout operand_layout(Rng& rng, const Dims& sizes) {
  if (sizes.size() >= 4 && rng.one_in(3)) return channels_last_layout(sizes);
  if (rng.one_in(4)) return packed_layout(sizes, random_order(rng, std::ssize(sizes)));
  return random_layout(rng, sizes);
}

Dims operand_sizes(Rng& rng) {
  const int64_t rank = rng.pick({2, 2, 3, 3, 4, 4, 5});
  return random_sizes(rng, rank, rank > 3 ? 2 : 3);
}

// Two operands whose layouts agree, disagree, or leave the order to each other.
std::vector<Operand> two_operands(Scene& scene, DType dtype) {
  Rng& rng = scene.rng;
  const Dims sizes = operand_sizes(rng);
  const Layout first = operand_layout(rng, rng.one_in(3) ? broadcastable(rng, sizes) : sizes);
  const Layout second =
      rng.one_in(6) ? first
                    : operand_layout(rng, rng.one_in(3) ? broadcastable(rng, sizes) : sizes);
  const auto add = [&](const Layout& layout) {
    return scene
        .input(make_input(rng.one_in(8) ? DType::Bool : dtype, layout,
                          layout.empty() ? layout.offset : 0))
        .name;
  };
  return {add(first), add(second)};
}

Subject misfit_out(Scene& scene, DType dtype) {
  const Dims sizes = scene.rng.one_in(2) ? Dims{0} : Dims{scene.rng.between(4, 9)};
  return scene.partner(dtype, sizes, Overlap::Never);
}

void add_output_layouts(Suite& suite) {
  repeat(suite, ops::add, "layout", 5000,
         [](Scene& scene) { scene.step(ops::add, two_operands(scene, number_dtype(scene.rng))); });
  repeat(suite, ops::add, "out-resized", 700, [](Scene& scene) {
    const DType dtype = number_dtype(scene.rng);
    std::vector<Operand> operands = two_operands(scene, dtype);
    operands.emplace_back(misfit_out(scene, scene.rng.one_in(5) ? DType::Complex128 : dtype).name);
    scene.step(ops::add, operands);
  });
  const auto operand = [](Scene& scene, DType dtype, const Dims& sizes) {
    const Layout layout = operand_layout(scene.rng, sizes);
    return scene.input(make_input(dtype, layout, layout.empty() ? layout.offset : 0));
  };
  for (const Op* op : {&ops::neg, &ops::narrow_copy}) {
    repeat(suite, *op, "out-resized", 400, [&](Scene& scene) {
      const DType dtype = number_dtype(scene.rng);
      const Subject x = operand(scene, dtype, operand_sizes(scene.rng));
      const std::string out = misfit_out(scene, dtype).name;
      if (op == &ops::neg) scene.step(*op, {x.name, out});
      if (op == &ops::narrow_copy)
        scene.step(*op, {x.name, int64_t{0}, int64_t{0}, x.sizes[0], out});
    });
  }
  repeat(suite, ops::cat, "formats", 600, [&](Scene& scene) {
    Rng& rng = scene.rng;
    Dims sizes = random_sizes(rng, rng.between(4, 5), 2);
    const int64_t dim = rng.below(std::ssize(sizes));
    std::vector<std::string> names(rng.between(1, 3));
    for (std::string& name : names) {
      sizes[dim] = rng.pick({0, 1, 1, 2, 2, 3});
      name = rng.one_in(4)
                 ? operand(scene, DType::Float32, rng.one_in(4) ? Dims{0} : sizes).name
                 : scene.input(make_input(DType::Float32, channels_last_layout(sizes))).name;
    }
    scene.step(ops::cat, {names, dim});
  });
}

// A write from `source` to `destination` by any op that reads one tensor and writes another.
void write(Scene& scene, const Op& op, const Subject& destination, const Subject& source) {
  if (&op == &ops::copy_) scene.step(op, {destination.name, source.name});
  if (&op == &ops::neg) scene.step(op, {source.name, destination.name});
  if (&op == &ops::add) {
    scene.step(op, {scene.rng.one_in(2) ? destination.name
                                        : scene.partner(source.dtype, source.sizes).name,
                    source.name, destination.name});
  }
  if (&op == &ops::narrow_copy)
    scene.step(op, {source.name, int64_t{0}, int64_t{0}, source.sizes[0], destination.name});
}

void add_overlaps(Suite& suite, const Op& op) {
  // `narrow_copy` refuses no overlap, and one case of a destination that overlaps itself is enough.
  const Overlap in_destination = &op == &ops::narrow_copy ? Overlap::Never : Overlap::Sometimes;
  repeat(suite, op, "overlap/strided", 700, [&](Scene& scene) {
    Rng& rng = scene.rng;
    const Dims sizes = random_sizes(rng, rng.between(1, 3), 3);
    const Layout to = random_layout(rng, sizes, in_destination);
    Layout from = rng.one_in(3) ? to : random_layout(rng, sizes);
    if (rng.one_in(2)) from.offset = rng.between(0, to.offset + to.numel());
    const int64_t length =
        std::max({*storage_needed(to), *storage_needed(from), to.offset, from.offset});
    const Subject base = scene.input(plain_input(number_dtype(rng), {length + 1}));
    const auto view = [&](const Layout& layout) {
      return Subject{
          scene.step(ops::as_strided, {base.name, layout.sizes, layout.strides, layout.offset}),
          base.dtype, sizes};
    };
    const Subject destination = view(to);
    write(scene, op, destination, view(from));
  });
  repeat(suite, op, "overlap/slices", 300, [&](Scene& scene) {
    Rng& rng = scene.rng;
    const int64_t length = rng.pick({1, 2, 3, 4, 40});
    const Subject base = scene.input(plain_input(number_dtype(rng), {3 * length}));
    const auto slice = [&](int64_t start, int64_t step) {
      return Subject{
          scene.step(ops::slice, {base.name, int64_t{0}, start, start + length * step, step}),
          base.dtype,
          {length}};
    };
    const int64_t step = rng.between(1, 2);
    const Subject destination = slice(rng.pick<int64_t>({0, 1, length}), step);
    const int64_t start = rng.pick<int64_t>({0, 1, length - 1, length});
    write(scene, op, destination, slice(start, rng.one_in(4) ? 3 - step : step));
  });
  repeat(suite, op, "overlap/in-place", 200, [&](Scene& scene) {
    const DType dtype = number_dtype(scene.rng);
    const Subject x = scene.partner(dtype, operand_sizes(scene.rng), in_destination);
    Subject source = x;
    if (x.sizes[0] == x.sizes[1] && scene.rng.one_in(2))
      source.name = scene.step(ops::transpose, {x.name, int64_t{0}, int64_t{1}});
    write(scene, op, x, source);
  });
  if (&op == &ops::copy_) return;
  repeat(suite, op, "overlap/resized", 40, [&](Scene& scene) {
    Rng& rng = scene.rng;
    const Subject base = scene.input(plain_input(number_dtype(rng), {8}));
    const Subject out{scene.step(ops::narrow, {base.name, int64_t{0}, rng.below(8), int64_t{0}})};
    const std::string x =
        scene.step(ops::narrow, {base.name, int64_t{0}, rng.below(5), int64_t{3}});
    if (&op == &ops::add) return void(scene.step(op, {x, x, out.name}));
    write(scene, op, out, {x, base.dtype, {3}});
  });
}

// The two sides see the same bytes as elements of different widths.
void copy_across_dtypes(Scene& scene) {
  Rng& rng = scene.rng;
  constexpr std::array kIntegers{DType::UInt8, DType::Int8, DType::Int16, DType::Int32,
                                 DType::Int64};
  const std::string base = scene.input(plain_input(DType::Int64, {8})).name;
  const int64_t length = rng.between(1, 3);
  const auto side = [&] {
    const std::string bytes = scene.step(ops::view_dtype, {base, rng.pick(kIntegers)});
    const int64_t start = rng.below(3);
    const int64_t step = rng.between(1, 2);
    return scene.step(ops::slice, {bytes, int64_t{0}, start, start + length * step, step});
  };
  scene.step(ops::copy_, {side(), side()});
}

// Resizes one of the tensors on a storage, writes through it, and looks at the others.
void resize_shared(Scene& scene, const Op& op) {
  Rng& rng = scene.rng;
  const DType dtype = rng.pick(kDTypes);
  const Subject input = scene.input(plain_input(dtype, {rng.between(2, 4), 2}));
  Subject base = input;
  if (rng.one_in(3))
    base.name = scene.step(rng.one_in(2) ? ops::clone : ops::contiguous, {input.name});
  const Subject view{
      scene.step(ops::narrow, {base.name, rng.below(2), rng.below(2), rng.below(2)})};
  const Subject& resized = rng.one_in(2) ? view : base;
  for (int64_t times = rng.between(1, 2); times > 0; --times) {
    const Dims sizes = random_sizes(rng, rng.between(1, 2), 5);
    scene.step(op, {resized.name,
                    &op == &ops::resize_ ? Operand(sizes) : scene.partner(dtype, sizes).name});
  }
  if (rng.one_in(2)) scene.step(ops::fill_, {(rng.one_in(3) ? view : resized).name, true});
  scene.look_at(view);
  scene.look_at(input);
}

// A library that breaks these rules can write outside a storage, so there are only a few cases.
void add_hazards(Suite& suite) {
  const Input expanded = make_input(DType::Float32, {{2, 3}, {0, 1}});
  suite.call(ops::resize_, "restride", expanded, {Dims{2, 3}, MemoryFormat::Contiguous});
  once(suite, ops::resize_as_, "restride", [&](Scene& scene) {
    const std::string x = scene.input(expanded).name;
    scene.step(ops::resize_as_, {x, x, MemoryFormat::Preserve});
  });
  once(suite, ops::narrow_copy, "overlap/out", [](Scene& scene) {
    const Subject out = scene.input(make_input(DType::Float32, {{2, 2}, {1, 1}}, 2));
    write(scene, ops::narrow_copy, out, scene.input(plain_input(DType::Float32, {2, 2})));
  });
}

}  // namespace

void add_interaction_cases(Suite& suite) {
  add_output_layouts(suite);
  for (const Op* op : {&ops::copy_, &ops::neg, &ops::add, &ops::narrow_copy})
    add_overlaps(suite, *op);
  repeat(suite, ops::copy_, "overlap/dtypes", 300, copy_across_dtypes);
  for (const Op* op : {&ops::resize_, &ops::resize_as_}) {
    repeat(suite, *op, "shared", 500, [&](Scene& scene) { resize_shared(scene, *op); });
  }
  add_hazards(suite);
}

}  // namespace stridewise::conformance::copies
