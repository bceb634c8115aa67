#include <fmt/core.h>

#include <cfloat>
#include <cmath>

#include "conformance/suite/copies/families.h"
#include "conformance/suite/copies/scene.h"
#include "spec/rules/copies/values.h"

namespace stridewise::conformance::copies {
namespace {

using Scalars = std::vector<Scalar>;

// The ends of every integer dtype, and the ties of every floating one.
Scalars special_integers() {
  Scalars values{int64_t{0}, INT64_MIN, INT64_MAX};
  for (const int64_t magnitude : std::initializer_list<int64_t>{1,
                                                                2,
                                                                127,
                                                                128,
                                                                129,
                                                                255,
                                                                256,
                                                                257,
                                                                259,
                                                                2049,
                                                                2051,
                                                                32767,
                                                                32768,
                                                                32769,
                                                                65504,
                                                                65505,
                                                                65519,
                                                                65520,
                                                                65536,
                                                                0x1000001,
                                                                0x1000003,
                                                                0x1010001,
                                                                INT32_MAX,
                                                                0x80000000,
                                                                0x80000001,
                                                                0x100000000,
                                                                0x20000000000001,
                                                                0x20000020000001}) {
    values.emplace_back(magnitude);
    values.emplace_back(-magnitude);
  }
  return values;
}

// The same among the reals, with subnormals, and fractions beside the ends of the integers.
Scalars special_reals() {
  Scalars values{double{NAN}};
  for (const double magnitude : std::initializer_list<double>{0,
                                                              0.3,
                                                              0.5,
                                                              0.99,
                                                              1,
                                                              1.5,
                                                              2.5,
                                                              127,
                                                              127.5,
                                                              128,
                                                              128.5,
                                                              129,
                                                              255.5,
                                                              256,
                                                              32767.5,
                                                              32768,
                                                              65504,
                                                              65519,
                                                              65520,
                                                              0x1p31 - 128,
                                                              0x1p31 - 0.5,
                                                              0x1p31,
                                                              0x1p63 - 1024,
                                                              0x1p63,
                                                              1 + 0x1p-8,
                                                              1 + 0x3p-8,
                                                              1 + 0x1p-11,
                                                              1 + 0x3p-11,
                                                              1 + 0x1p-11 + 0x1p-20,
                                                              1 + 0x1p-11 + 0x1p-40,
                                                              1 + 0x1p-24,
                                                              1 + 0x3p-24,
                                                              0x1p-14,
                                                              0x1p-24,
                                                              0x1p-25,
                                                              0x3p-25,
                                                              0x1p-133,
                                                              0x1p-149,
                                                              0x1p-150,
                                                              DBL_TRUE_MIN,
                                                              0x1.fep127,
                                                              FLT_MAX,
                                                              1e39,
                                                              DBL_MAX,
                                                              INFINITY}) {
    values.emplace_back(magnitude);
    values.emplace_back(-magnitude);
  }
  return values;
}

Scalars special_values(DType dtype) {
  if (spec::kind_of(dtype) < spec::Kind::Floating) return special_integers();
  Scalars values = special_reals();
  if (!is_complex(dtype)) return values;
  for (const double im : std::initializer_list<double>{-0.0, 1e-60, 2.5, 1e39, INFINITY, NAN}) {
    for (const double re : {0.0, -3.5}) values.emplace_back(Complex<double>{re, im});
  }
  return values;
}

// A vector of `values`, or of every `step`-th of them.
Input vector_of(DType dtype, const Scalars& values, int64_t step = 1) {
  return make_listed_input(dtype, {{(std::ssize(values) + step - 1) / step}, {step}}, values);
}

// Values that every dtype holds, and that differ from their neighbours.
Input counting(DType dtype, Layout layout) {
  Input input = make_input(dtype, std::move(layout), 1);
  input.data = Counting{};
  return input;
}

void add_conversions(Suite& suite, DType from, DType to) {
  const std::string kind = fmt::format("convert/{}/{}", name_of(from), name_of(to));
  const Scalars values = special_values(from);
  // Kernels convert whole vectors in one way, and single or strided elements in another.
  suite.call(ops::to, kind, vector_of(from, values), {to});
  once(suite, ops::copy_, kind, [&](Scene& scene) {
    const Subject self = scene.input(make_input(to, {{std::ssize(values)}, {2}, 1}, 1));
    scene.step(ops::copy_, {self.name, scene.input(vector_of(from, values)).name});
  });
  repeat(suite, ops::to, kind, 6, [&](Scene& scene) {
    const Scalars few{scene.rng.pick(values), scene.rng.pick(values), scene.rng.pick(values)};
    scene.step(ops::to, {scene.input(vector_of(from, few, scene.rng.between(1, 2))).name, to});
  });
  suite.call(ops::to, kind, counting(from, {{17, 9}, {1, 17}}), {to, MemoryFormat::Contiguous});
  once(suite, ops::copy_, kind, [&](Scene& scene) {
    const Subject self = scene.input(make_input(to, {{67}, {1}, 3}, 2));
    scene.step(ops::copy_, {self.name, scene.input(counting(from, {{67}, {1}, 1})).name});
  });
}

void add_promotions(Suite& suite, DType left, DType right) {
  const std::string kind = fmt::format("promote/{}/{}", name_of(left), name_of(right));
  for (const Dims& left_sizes : {Dims{}, Dims{3}}) {
    for (const Dims& right_sizes : {Dims{}, Dims{1}, Dims{3}}) {
      once(suite, ops::add, kind, [&](Scene& scene) {
        scene.step(ops::add, {scene.input(plain_input(left, left_sizes)).name,
                              scene.input(plain_input(right, right_sizes)).name});
      });
    }
  }
  for (const int64_t length : {0, 2}) {
    once(suite, ops::cat, kind, [&](Scene& scene) {
      scene.step(ops::cat, {std::vector{scene.input(plain_input(left, {3})).name,
                                        scene.input(plain_input(right, {length})).name}});
    });
  }
  for (const Op* op : {&ops::neg, &ops::add, &ops::narrow_copy}) {
    for (const int64_t length : {3, 1}) {
      once(suite, *op, fmt::format("out-dtype/{}/{}", name_of(left), name_of(right)),
           [&](Scene& scene) {
             const std::string x = scene.input(plain_input(left, {3})).name;
             const Subject out = scene.input(plain_input(right, {length}));
             if (op == &ops::neg) scene.step(*op, {x, out.name});
             if (op == &ops::add) scene.step(*op, {x, x, out.name});
             if (op == &ops::narrow_copy)
               scene.step(*op, {x, int64_t{0}, int64_t{0}, int64_t{3}, out.name});
             scene.look_at(out);
           });
    }
  }
}

void add_arithmetic(Suite& suite, DType dtype) {
  const std::string kind = fmt::format("special/{}", name_of(dtype));
  const Scalars values = special_values(dtype);
  for (const int64_t step : {1, 2}) suite.call(ops::neg, kind, vector_of(dtype, values, step));
  repeat(suite, ops::add, kind, 30, [&](Scene& scene) {
    Scalars left(scene.rng.pick({1, 2, 2, 35}));
    Scalars right(left.size());
    for (std::size_t i = 0; i < left.size(); ++i) {
      left[i] = scene.rng.pick(values);
      right[i] = scene.rng.one_in(4) ? left[i] : scene.rng.pick(values);
    }
    scene.step(ops::add, {scene.input(vector_of(dtype, left)).name,
                          scene.input(vector_of(dtype, right)).name});
  });
  // A copy must not pass its elements through another type.
  suite.call(ops::clone, kind, vector_of(dtype, values));
  suite.call(ops::contiguous, kind, vector_of(dtype, values, 2));
  suite.call(ops::flip, kind, vector_of(dtype, values), {Dims{0}});
  suite.call(ops::narrow_copy, kind, vector_of(dtype, values),
             {int64_t{0}, int64_t{0}, std::ssize(values)});
  once(suite, ops::cat, kind, [&](Scene& scene) {
    scene.step(ops::cat, {std::vector(2, scene.input(vector_of(dtype, values)).name)});
  });
}

void add_fill_values(Suite& suite, DType dtype) {
  const std::string kind = fmt::format("value/{}", name_of(dtype));
  Scalars values = special_values(DType::Complex128);
  for (const Scalar& value : special_integers()) values.push_back(value);
  values.insert(values.end(), {false, true, Complex<double>{3, 0}, Complex<double>{1e39, 0}});
  Rng rng(static_cast<std::uint64_t>(dtype));
  for (const Scalar& value : values) {
    // One element, and none, often have paths of their own.
    suite.call(ops::fill_, kind,
               make_input(dtype, {{rng.pick({0, 1, 2, 2, 3})}, {rng.between(1, 2)}}), {value});
    suite.call(ops::full_like, kind, plain_input(DType::Float32, {rng.pick({1, 2, 2, 3})}),
               {value, dtype});
  }
  suite.call(ops::zeros_like, kind, vector_of(dtype, special_values(dtype)));
  suite.call(ops::ones_like, kind, vector_of(dtype, special_values(dtype)));
}

}  // namespace

void add_value_cases(Suite& suite) {
  for (const DType dtype : kDTypes) {
    add_arithmetic(suite, dtype);
    add_fill_values(suite, dtype);
    for (const DType other : kDTypes) {
      add_conversions(suite, dtype, other);
      add_promotions(suite, dtype, other);
    }
  }
}

}  // namespace stridewise::conformance::copies
