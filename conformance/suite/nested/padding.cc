// to_padded_tensor and padded_to_jagged.
#include <limits>

#include "conformance/suite/layouts.h"
#include "conformance/suite/nested/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// One that every dtype holds. Zero is rare, because it would hide padding that was never written.
Scalar ordinary_padding(Rng& rng) {
  return rng.pick<Scalar>({int64_t{7}, int64_t{101}, 3.0, 1.0, true, int64_t{0}});
}

void add_default_sizes(Suite& suite, Rng& rng) {
  for_random_subjects(rng, 380, {}, [&](Subject&& subject) {
    subject.add_call(suite, ops::to_padded_tensor, {ordinary_padding(rng)});
  });
}

// Mostly sizes that only change the ragged dimensions, which is all that PyTorch's jagged layout
// reads.
Dims random_output_size(Rng& rng, const Subject& subject) {
  Dims sizes = subject.longest;
  for (int64_t dim = 0; dim < subject.rank(); ++dim) {
    if (subject.is_ragged(dim)) sizes[dim] += rng.pick({0, 0, 0, 1, 3});
  }
  const int64_t way = rng.below(16);
  int64_t& size = sizes[rng.below(subject.rank())];
  if (way < 3) size += rng.between(1, 2);
  if (way == 3) --size;
  if (way == 4 && subject.rank() > 1) sizes[subject.ragged_dim] -= rng.between(1, 2);
  if (way == 5 && rng.one_in(2)) sizes.resize(rng.below(subject.rank() + 2), 1);
  return sizes;
}

void add_given_sizes(Suite& suite, Rng& rng) {
  for (const Kind kind : kKinds) {
    for (int i = 0; i < (kind == Kind::Holes ? 300 : 650); ++i) {
      Subject subject = random_subject(rng, kind);
      subject.topic = "output-size";
      subject.add_call(suite, ops::to_padded_tensor,
                       {ordinary_padding(rng), random_output_size(rng, subject)});
    }
    Subject subject = plain_subject(kind, DType::Float32, {2, 1}, {4});
    subject.topic = "extreme";
    for (const int64_t size : Dims{INT64_MIN, -1, int64_t{1} << 61, int64_t{1} << 62, INT64_MAX}) {
      subject.add_call(suite, ops::to_padded_tensor, {int64_t{1}, Dims{2, size, 4}});
    }
  }
}

void add_values(Suite& suite) {
  const std::vector<Scalar> values{int64_t{-1},
                                   int64_t{127},
                                   int64_t{128},
                                   int64_t{255},
                                   int64_t{-32768},
                                   int64_t{16777217},
                                   int64_t{2147483648},
                                   (int64_t{1} << 53) + 1,
                                   -(int64_t{1} << 60) - 3,
                                   INT64_MAX,
                                   INT64_MIN,
                                   false,
                                   -0.0,
                                   0.1,
                                   -2.5,
                                   65504.0,
                                   1e-40,
                                   1e39,
                                   kInfinity,
                                   -kInfinity,
                                   kNan,
                                   Complex<double>{0.1, -2.5}};
  for (const DType dtype : kDTypes) {
    for (const Kind kind : kKinds) {
      if (kind == Kind::Holes && element_size(dtype) < 8) continue;
      Subject subject = plain_subject(kind, dtype, {1, 3}, {});
      subject.topic = "value";
      for (const Scalar& value : values) {
        subject.add_call(suite, ops::to_padded_tensor, {value, Dims{2, 3}});
      }
    }
    // A value that does not fit matters only where something is padded.
    Subject full = plain_subject(Kind::Strided, dtype, {2, 2}, {});
    full.topic = "value";
    full.add_call(suite, ops::to_padded_tensor, {Scalar(1e300)});
    full.add_call(suite, ops::to_padded_tensor, {Scalar(1e300), Dims{3, 2}});
  }
}

// The result is new even if nothing needs padding.
void add_writes(Suite& suite, Rng& rng) {
  for (const Kind kind : kKinds) {
    for (int i = 0; i < 20; ++i) {
      const DType dtype = rng.pick(kDTypes);
      const Dims lengths(i % 2 + 1, rng.between(1, 3));
      Subject subject = plain_subject(kind, dtype, lengths, random_regular_sizes(rng, i % 3));
      subject.topic = "is-a-copy";
      subject.name = subject.call(ops::to_padded_tensor, {int64_t{0}, subject.longest});
      subject.call(ops::fill_, {int64_t{1}});
      std::move(subject).add_to(suite, ops::to_padded_tensor);
    }
  }
}

void add_unpadding(Suite& suite, Rng& rng) {
  for (int i = 0; i < 1100; ++i) {
    const int64_t batch = rng.one_in(20) ? 0 : rng.between(1, 4);
    const int64_t width = rng.one_in(15) ? 0 : rng.between(1, 4);
    const Dims regular = random_regular_sizes(rng, rng.pick({0, 0, 1, 1, 2, 3}));
    Dims lengths(batch);
    for (int64_t& length : lengths) length = rng.between(0, width);

    Subject subject{Kind::Jagged, "lengths"};
    subject.name =
        subject.builder.input(random_input(rng, prepend(batch, prepend(width, regular))));
    if (batch > 0 && i % 10 == 0) {
      subject.topic = "bounds";
      const int64_t row = rng.below(batch);
      lengths[row] = rng.pick<int64_t>({-1, width, width + 1, INT64_MAX, INT64_MIN});
    }
    if (i % 30 == 1) {
      subject.topic = "counts";
      lengths.resize(rng.below(6));
    }
    subject.name = subject.call(ops::padded_to_jagged, {lengths});
    if (i % 15 == 2) {
      subject.topic = "is-a-copy";
      subject.call(ops::fill_, {int64_t{1}});
    }
    if (i % 15 == 3) {
      subject.topic = "round-trip";
      subject.call(ops::to_padded_tensor, {int64_t{7}, prepend(batch, prepend(width, regular))});
    }
    std::move(subject).add_to(suite, ops::padded_to_jagged);
  }
  for (const Dims& sizes : {Dims{}, Dims{0}, Dims{2}}) {
    suite.call(ops::padded_to_jagged, "jagged/rank", make_input(DType::Int8, row_major(sizes)),
               {Dims{0, 0}});
  }
}

}  // namespace

void add_padding_cases(Suite& suite) {
  Rng rng(0x6e03);
  add_default_sizes(suite, rng);
  add_given_sizes(suite, rng);
  add_values(suite);
  add_writes(suite, rng);
  add_unpadding(suite, rng);
}

}  // namespace stridewise::conformance::nested
