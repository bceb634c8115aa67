// alias, transpose, unsqueeze, view and reshape.
#include "conformance/suite/nested/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

// Sizes whose product is `count`, some of them 1.
Dims random_factors(Rng& rng, int64_t count) {
  Dims factors;
  for (int64_t factor = 2; factor < count; ++factor) {
    if (count % factor != 0 || rng.one_in(2)) continue;
    factors.push_back(factor);
    count /= factor;
  }
  if (count != 1 || rng.one_in(2)) factors.push_back(count);
  if (rng.one_in(4)) factors.push_back(1);
  rng.shuffle(factors);
  return factors;
}

// Keeps the dimensions up to the last ragged one, and regroups the others.
Dims random_shape(Rng& rng, const Subject& subject) {
  Dims shape{subject.batch()};
  int64_t kept = subject.rank();
  while (kept > 1 && !subject.is_ragged(kept - 1)) --kept;
  for (int64_t dim = 1; dim < kept; ++dim) {
    shape.push_back(subject.is_ragged(dim) || rng.one_in(4) ? -1 : subject.longest[dim]);
  }
  const Dims factors =
      random_factors(rng, numel(Dims(subject.longest.begin() + kept, subject.longest.end())));
  shape.insert(shape.end(), factors.begin(), factors.end());

  const int64_t way = rng.below(20);
  int64_t& size = shape[rng.below(std::ssize(shape))];
  if (way < 3) size = -1;
  if (way == 3) size = rng.pick<int64_t>({-2, 0, size + 1, extreme_integer(rng)});
  if (way == 4) shape.resize(rng.below(std::ssize(shape) + 3), rng.pick({-1, 1}));
  return shape;
}

void add_new_shapes(Suite& suite, Rng& rng, const Op& op) {
  for_random_subjects(rng, 270, {}, [&](Subject&& subject) {
    add_call_and_write(suite, rng, subject, op, {random_shape(rng, subject)});
  });
  // Regular dimensions that cannot be merged in place.
  for (const Kind kind : kKinds) {
    for (int i = 0; i < 25; ++i) {
      const DType dtype = rng.pick(kDTypes);
      Subject subject = plain_subject(kind, dtype, random_lengths(rng, 2), {2, 3});
      subject.transpose(2, 3);
      add_call_and_write(suite, rng, subject, op, {random_shape(rng, subject)});
    }
    Subject empty = plain_subject(kind, DType::Int8, {0, 0}, {2});
    empty.topic = "extreme";
    constexpr int64_t kHuge = int64_t{1} << 32;
    for (const Dims& shape : {Dims{2, -1, kHuge}, Dims{2, kHuge, kHuge}, Dims{2, kHuge, kHuge, 0},
                              Dims{2, -1, INT64_MIN}, Dims{2, -1, -(int64_t{1} << 62)}}) {
      empty.add_call(suite, op, {shape});
    }
  }
}

void add_transpose(Suite& suite, Rng& rng) {
  for_random_subjects(rng, 210, {}, [&](Subject&& subject) {
    const int64_t rank = subject.rank();
    const bool spares_batch = rank > 2 && !rng.one_in(4);
    const int64_t dim0 = spares_batch ? rng.between(1, rank - 1) : random_dim(rng, rank);
    const int64_t dim1 = spares_batch ? rng.between(1 - rank, -1) : random_dim(rng, rank);
    add_call_and_write(suite, rng, std::move(subject), ops::transpose, {dim0, dim1});
  });
}

}  // namespace

void add_shape_cases(Suite& suite) {
  Rng rng(0x6e05);
  add_new_shapes(suite, rng, ops::view);
  add_new_shapes(suite, rng, ops::reshape);
  add_transpose(suite, rng);
  for_random_subjects(rng, 150, {}, [&](Subject&& subject) {
    const int64_t dim = random_dim(rng, subject.rank() + 1);
    add_call_and_write(suite, rng, std::move(subject), ops::unsqueeze, {dim});
  });
  for_random_subjects(rng, 40, {}, [&](Subject&& subject) {
    add_call_and_write(suite, rng, std::move(subject), ops::alias, {});
  });
}

}  // namespace stridewise::conformance::nested
