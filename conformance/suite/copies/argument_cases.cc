#include "conformance/suite/copies/families.h"
#include "conformance/suite/copies/scene.h"

namespace stridewise::conformance::copies {
namespace {

using ops::kNone;

Subject small_subject(Scene& scene, int64_t highest_rank = 3,
                      Overlap overlap = Overlap::Sometimes) {
  const int64_t rank = scene.rng.between(0, highest_rank);
  return scene.input(random_input(scene.rng, random_sizes(scene.rng, rank, 3), overlap));
}

// From just outside [-limit, limit] on either side, or now and then far outside.
int64_t around(Rng& rng, int64_t limit) {
  return rng.one_in(12) ? rng.pick(kExtremes) : rng.between(-limit - 1, limit + 1);
}

// `sizes`, often with one of them or the rank changed.
Dims nearly(Rng& rng, Dims sizes) {
  if (rng.one_in(4)) sizes.insert(sizes.begin(), rng.between(0, 2));
  if (!sizes.empty() && rng.one_in(6)) sizes.erase(sizes.begin());
  if (!sizes.empty() && rng.one_in(2)) {
    const int64_t dim = rng.below(std::ssize(sizes));
    sizes[dim] = rng.between(0, 4);
  }
  return sizes;
}

void add_formats(Suite& suite) {
  for (int64_t rank = 0; rank <= 6; ++rank) {
    for (const Layout& layout : {row_major(Dims(rank, 2)), row_major(Dims(rank, 1)),
                                 row_major(Dims(rank, 0)), Layout{Dims(rank, 2), Dims(rank, 2)}}) {
      const Input input = make_input(DType::Float32, layout, int64_t{1} << rank);
      for (const MemoryFormat format : kFormats) {
        for (const Op* op : all_ops()) {
          const auto position = op->find("memory_format");
          if (!position) continue;
          once(suite, *op, "format", [&](Scene& scene) {
            const Subject x = scene.input(input);
            std::vector<Operand> operands(*position + 1);
            operands[0] = x.name;
            operands[*position] = format;
            if (op == &ops::full_like) operands[1] = int64_t{7};
            if (op == &ops::randint_like) operands[2] = int64_t{7};
            if (op == &ops::resize_) operands[1] = x.sizes;
            if (op == &ops::resize_as_) operands[1] = x.name;
            scene.step(*op, std::move(operands));
          });
        }
      }
    }
  }
}

void narrow_copy_bounds(Scene& scene) {
  const Subject x = small_subject(scene, 2);
  const int64_t dim = scene.rng.one_in(4) ? around(scene.rng, x.rank()) : 0;
  const int64_t size = x.rank() == 0 ? 1 : x.sizes[0];
  std::vector<Operand> operands{
      x.name, dim, around(scene.rng, size),
      scene.rng.one_in(3) ? around(scene.rng, size) : scene.rng.between(0, size)};
  if (scene.rng.one_in(2)) return void(scene.step(ops::narrow_copy, operands));
  const Subject out = scene.input(plain_input(x.dtype, {scene.rng.below(4)}));
  operands.emplace_back(out.name);
  scene.step(ops::narrow_copy, operands);
  scene.look_at(out);
}

void flip_bounds(Scene& scene) {
  const Subject x = small_subject(scene);
  Dims dims(scene.rng.between(0, 3));
  for (int64_t& dim : dims)
    dim = around(scene.rng, x.rank() - scene.rng.below(2) * (x.rank() > 0 ? 1 : 0));
  scene.step(ops::flip, {x.name, dims});
}

void cat_bounds(Scene& scene) {
  Rng& rng = scene.rng;
  const Dims sizes = random_sizes(rng, rng.pick({0, 1, 1, 2, 2, 2, 3}), 3);
  const DType dtype = rng.pick(kDTypes);
  std::vector<std::string> names(rng.pick({1, 2, 2, 3, 3}));
  for (std::string& name : names) {
    name =
        scene.partner(dtype, rng.one_in(4) ? Dims{0} : (rng.one_in(2) ? sizes : nearly(rng, sizes)))
            .name;
  }
  scene.step(ops::cat, {names, rng.one_in(2) ? around(rng, std::ssize(sizes)) : int64_t{0}});
}

void add_bounds(Scene& scene) {
  const Subject x = small_subject(scene);
  const Subject other = scene.partner(x.dtype, nearly(scene.rng, x.sizes));
  // With an operand as `out`, the sum is in place.
  scene.step(ops::add,
             {x.name, other.name, scene.rng.pick<Operand>({kNone, kNone, x.name, other.name})});
  scene.look_at(x);
}

void copy_bounds(Scene& scene) {
  const Subject x = small_subject(scene);
  scene.step(ops::copy_, {x.name, scene.partner(x.dtype, nearly(scene.rng, x.sizes)).name});
  scene.look_at(x);
}

void add_failed_resizes(Suite& suite) {
  constexpr int64_t k62 = int64_t{1} << 62;
  const std::vector<Dims> extreme{{-1},
                                  {-1, -1},
                                  {2, -3},
                                  {0, -1},
                                  {-1, 0},
                                  {INT64_MIN},
                                  {k62},
                                  {k62 - 2},
                                  {k62, 2},
                                  {k62, 4},
                                  {INT64_MAX},
                                  {0, k62, 1},
                                  {0, k62, 2},
                                  {0, k62, 4},
                                  {0, INT64_MAX},
                                  {k62, 4, 0},
                                  {int64_t{1} << 32, int64_t{1} << 32}};
  for (const Dims& sizes : extreme) {
    for (const DType dtype : {DType::Int16, DType::Complex128}) {
      once(suite, ops::resize_, "extreme", [&](Scene& scene) {
        scene.step(ops::resize_, {scene.input(make_input(dtype, {{2, 3}, {1, 2}, 2})).name, sizes});
      });
    }
  }
  for (const Op* op : {&ops::resize_, &ops::resize_as_}) {
    repeat(suite, *op, "refused", 100, [&](Scene& scene) {
      const Subject x = small_subject(scene, 3, Overlap::Never);
      const Dims sizes = random_sizes(scene.rng, scene.rng.between(0, 3));
      const Operand shape =
          op == &ops::resize_ ? Operand(sizes) : scene.partner(x.dtype, sizes).name;
      scene.step(*op, {x.name, shape, kFormats[scene.rng.between(1, 3)]});
      scene.look_at(x);
    });
  }
}

void add_empty_strided(Suite& suite) {
  repeat(suite, ops::empty_strided, "layout", 1200, [](Scene& scene) {
    Rng& rng = scene.rng;
    const int64_t rank = rng.one_in(20) ? rng.between(6, kMaxRank) : rng.between(0, 5);
    const Layout layout = random_layout(rng, random_sizes(rng, rank, rank > 5 ? 1 : 3));
    const Subject made{
        scene.step(ops::empty_strided, {layout.sizes, layout.strides, rng.pick(kDTypes)})};
    // The whole layout must lie inside the new storage.
    if (rng.one_in(2)) scene.step(ops::fill_, {made.name, true});
  });
  repeat(suite, ops::empty_strided, "bounds", 600, [](Scene& scene) {
    Rng& rng = scene.rng;
    Dims sizes(rng.between(0, 3));
    for (int64_t& size : sizes) size = rng.pick({-1, 0, 1, 1, 1, 2, 2, 3});
    Dims strides(rng.one_in(8) ? rng.between(0, 4) : std::ssize(sizes));
    for (int64_t& stride : strides)
      stride = rng.one_in(6) ? rng.pick({INT64_MAX, INT64_MAX / 2 + 1}) : rng.between(-2, 5);
    scene.step(ops::empty_strided, {sizes, strides, rng.pick({DType::Int16, DType::Float32})});
  });
  constexpr int64_t k40 = int64_t{1} << 40;
  for (const Dims& sizes :
       {Dims{k40, k40}, Dims{k40, k40, 0}, Dims{0, k40, k40}, Dims{0, INT64_MAX}}) {
    for (const int64_t stride : {-1, 0, 1}) {
      once(suite, ops::empty_strided, "overflow", [&](Scene& scene) {
        scene.step(ops::empty_strided, {sizes, Dims(sizes.size(), stride)});
      });
    }
  }
}

}  // namespace

void add_argument_cases(Suite& suite) {
  add_formats(suite);
  repeat(suite, ops::narrow_copy, "bounds", 900, narrow_copy_bounds);
  repeat(suite, ops::flip, "bounds", 500, flip_bounds);
  repeat(suite, ops::cat, "bounds", 1200, cat_bounds);
  once(suite, ops::cat, "bounds",
       [](Scene& scene) { scene.step(ops::cat, {std::vector<std::string>()}); });
  for (const int count : {1, 2, 4}) {
    once(suite, ops::cat, "overflow", [&](Scene& scene) {
      scene.step(ops::cat,
                 {std::vector(count, scene.partner(DType::Float32, {0, int64_t{1} << 62}).name),
                  int64_t{1}});
    });
  }
  repeat(suite, ops::add, "bounds", 900, add_bounds);
  repeat(suite, ops::copy_, "bounds", 900, copy_bounds);
  add_failed_resizes(suite);
  add_empty_strided(suite);
}

}  // namespace stridewise::conformance::copies
