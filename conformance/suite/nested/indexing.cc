// select, unbind, narrow and slice.
//
// Two valid calls on a strided tensor make PyTorch reach outside its memory: `select` on a negative
// dimension, and `narrow` from the end of the batch. Each such case costs a process, so there are
// only the few of `add_hazards`.
#include "conformance/suite/nested/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

// The size that every component reaches along `dim`, whether or not that is a dimension.
int64_t common_size(const Subject& subject, int64_t dim) {
  if (dim < -subject.rank() || dim >= subject.rank()) return 1;
  return subject.shortest[dim < 0 ? dim + subject.rank() : dim];
}

int64_t random_index(Rng& rng, int64_t size) {
  if (size == 0 || rng.one_in(5)) {
    return rng.pick<int64_t>({size, size, -size - 1, -1, extreme_integer(rng)});
  }
  const int64_t index = rng.below(size);
  return rng.one_in(4) ? index - size : index;
}

void add_select(Suite& suite, Rng& rng) {
  for_random_subjects(rng, 600, {}, [&](Subject&& subject) {
    int64_t dim = random_dim(rng, subject.rank());
    if (subject.kind == Kind::Strided && dim < 0 && dim > -subject.rank()) dim += subject.rank();
    const int64_t index = random_index(rng, common_size(subject, dim));
    add_call_and_write(suite, rng, std::move(subject), ops::select, {dim, index});
  });
}

void add_unbind(Suite& suite, Rng& rng) {
  for_random_subjects(rng, 170, {}, [&](Subject&& subject) {
    const Operand dim = rng.one_in(6) ? Operand(random_dim(rng, subject.rank())) : Operand();
    const std::string list = subject.call(ops::unbind, {dim});
    if (subject.batch() > 0 && rng.one_in(4)) {
      subject.name = subject.builder.step(ops::item_at, {list, rng.below(subject.batch())});
      subject.call(ops::fill_, {int64_t{1}});
    }
    std::move(subject).add_to(suite, ops::unbind);
  });
}

void add_narrow(Suite& suite, Rng& rng) {
  for_random_subjects(rng, 340, {}, [&](Subject&& subject) {
    const bool strided = subject.kind == Kind::Strided;
    const int64_t dim = strided && rng.one_in(2) ? 0 : random_dim(rng, subject.rank());
    const int64_t size = common_size(subject, dim);
    int64_t start = rng.between(0, size);
    int64_t length = rng.between(start < size ? rng.pick({0, 1, 1}) : 0, size - start);
    if (start < size && rng.one_in(4)) start -= size;
    if (rng.one_in(10)) start = rng.pick<int64_t>({size + 1, -size - 1, extreme_integer(rng)});
    if (rng.one_in(10)) length = rng.pick<int64_t>({-1, length + 1, extreme_integer(rng)});
    if (strided && dim == 0 && start == size) start = -1;
    add_call_and_write(suite, rng, std::move(subject), ops::narrow, {dim, start, length});
  });
}

void add_slice(Suite& suite, Rng& rng) {
  const auto random_bound = [&](int64_t low, int64_t high) -> Operand {
    if (rng.one_in(4)) return {};
    if (rng.one_in(10)) return extreme_integer(rng);
    return rng.one_in(4) ? rng.between(-4, -1) : rng.between(low, high);
  };
  for_random_subjects(rng, 340, {}, [&](Subject&& subject) {
    // PyTorch wraps around at larger steps, which the dense cases show.
    const int64_t step = rng.one_in(12) ? rng.pick<int64_t>({0, -1, INT64_MIN, int64_t{1} << 32})
                                        : rng.pick({1, 1, 1, 2, 2, 3});
    add_call_and_write(
        suite, rng, subject, ops::slice,
        {random_dim(rng, subject.rank()), random_bound(0, 2), random_bound(1, 5), step});
  });
}

void add_hazards(Suite& suite) {
  Subject subject = plain_subject(Kind::Strided, DType::Int32, {2, 3}, {2});
  subject.topic = "negative-dim";
  subject.add_call(suite, ops::select, {int64_t{-1}, int64_t{1}});
  subject.add_call(suite, ops::select, {int64_t{-2}, int64_t{1}});
  subject.topic = "batch-end";
  subject.add_call(suite, ops::narrow, {int64_t{0}, int64_t{2}, int64_t{0}});
}

}  // namespace

void add_indexing_cases(Suite& suite) {
  Rng rng(0x6e04);
  add_select(suite, rng);
  add_unbind(suite, rng);
  add_narrow(suite, rng);
  add_slice(suite, rng);
  add_hazards(suite);
}

}  // namespace stridewise::conformance::nested
