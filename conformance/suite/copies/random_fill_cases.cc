#include <fmt/core.h>

#include "conformance/suite/copies/families.h"
#include "conformance/suite/copies/scene.h"
#include "spec/rules/copies/values.h"

namespace stridewise::conformance::copies {
namespace {

// `randint_like` draws from [0, 2), which every real dtype holds, or from the given bounds.
void draw(Scene& scene, const Op& op, const Subject& x, int64_t seed, Generator generator,
          int64_t low = 0, int64_t high = 2) {
  if (&op == &ops::randint_like) scene.step(op, {x.name, low, high, seed, generator});
  if (&op != &ops::randint_like) scene.step(op, {x.name, seed, generator});
}

// Only the sizes of `self` matter, so one element serves.
Subject shape(Scene& scene, DType dtype, const Dims& sizes) {
  return scene.input(make_input(dtype, {sizes, Dims(sizes.size(), 0)}));
}

void add_streams(Suite& suite, const Op& op, DType dtype, Generator generator) {
  const auto kind = [&](std::string_view family) {
    return fmt::format("{}/{}/{}", family, name_of(generator), name_of(dtype));
  };
  const auto add = [&](std::string_view family, const Script& script) {
    once(suite, op, kind(family), script);
  };
  for (const int64_t length : {0, 1}) {
    add("dtype", [&](Scene& scene) {
      draw(scene, op, scene.input(plain_input(dtype, {length})), 1, generator);
    });
  }
  if (&op == &ops::randint_like ? is_complex(dtype) : spec::kind_of(dtype) < spec::Kind::Floating)
    return;
  const int64_t high = dtype == DType::Bool ? 2 : 100;

  // Around the four words of a Philox block, and the 16 numbers of a block of normal ones.
  for (const int64_t length : {2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47}) {
    add("stream", [&](Scene& scene) {
      draw(scene, op, shape(scene, dtype, {length}), length, generator, 0, high);
    });
  }
  add("permuted", [&](Scene& scene) {
    draw(scene, op, scene.input(make_input(dtype, {{5, 3, 7}, {1, 35, 5}})), 2, generator, 0, high);
  });
  repeat(suite, op, kind("seeds"), 3, [&](Scene& scene) {
    const Subject x = shape(scene, dtype, {dtype == DType::Bool ? 67 : 17});
    const int64_t seed = scene.rng.one_in(2) ? scene.rng.pick(kExtremes) : scene.rng.between(-1, 1);
    for (const int64_t next : {seed, seed ^ 1, seed}) draw(scene, op, x, next, generator, 0, high);
  });
  // Enough for the statistical checks to bite, and past the 624 words of the twister's state.
  add("distribution", [&](Scene& scene) {
    draw(scene, op, shape(scene, dtype, {3, 29, 31}), 3, generator, 0, high);
  });
}

void add_ranges(Suite& suite, DType dtype) {
  std::vector<int64_t> bounds{INT64_MIN, INT64_MIN + 1, INT64_MAX, 0};
  // The ends of each dtype, where each stops holding every integer, and where a generator turns
  // from one word to two.
  for (const int power : {0, 7, 8, 11, 15, 16, 20, 24, 28, 31, 32, 53, 62}) {
    for (const int64_t beside : {-1, 0, 1, 3}) {
      bounds.push_back((int64_t{1} << power) + beside);
      bounds.push_back(-(int64_t{1} << power) - beside);
    }
  }
  bounds.insert(bounds.end(), {65504, 65505, 65506, -65504, -65505});
  const std::string kind = fmt::format("range/{}", name_of(dtype));
  Rng rng(static_cast<std::uint64_t>(dtype));
  const auto add = [&](int64_t low, int64_t high) {
    const Generator generator = rng.pick(kGenerators);
    const int64_t length = rng.pick({0, 3, 3, 3, 6});
    once(suite, ops::randint_like, kind, [&](Scene& scene) {
      draw(scene, ops::randint_like, shape(scene, dtype, {length}), 4, generator, low, high);
    });
  };
  for (const int64_t bound : bounds) {
    add(std::min<int64_t>(bound, 0), std::max<int64_t>(bound, 0));
    add(bound, rng.one_in(2) && bound < INT64_MAX ? bound + rng.between(1, 2) : rng.pick(bounds));
  }
}

}  // namespace

void add_random_fill_cases(Suite& suite) {
  for (const DType dtype : kDTypes) {
    for (const Op* op : {&ops::rand_like, &ops::randn_like, &ops::randint_like}) {
      for (const Generator generator : kGenerators) add_streams(suite, *op, dtype, generator);
    }
    if (!is_complex(dtype)) add_ranges(suite, dtype);
  }
}

}  // namespace stridewise::conformance::copies
