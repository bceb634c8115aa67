// is_contiguous, contiguous, clone, to, the *_like family and fill_.
#include "conformance/suite/layouts.h"
#include "conformance/suite/nested/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

Operand random_format(Rng& rng, const Subject& subject) {
  if (subject.rank() >= 5 && rng.one_in(2)) {
    return subject.rank() == 5 ? MemoryFormat::ChannelsLast : MemoryFormat::ChannelsLast3d;
  }
  if (rng.one_in(12)) return rng.pick({MemoryFormat::ChannelsLast, MemoryFormat::ChannelsLast3d});
  return rng.pick<Operand>(
      {{}, {}, MemoryFormat::Contiguous, MemoryFormat::Contiguous, MemoryFormat::Preserve});
}

// Values of rank 4 or 5 that are channels-last, or might be taken for it.
Subject channels_last_subject(Rng& rng, Kind kind) {
  const Dims lengths = random_lengths(rng, 2, 2);
  const Ranges ranges = kind == Kind::Jagged ? abutting(lengths) : scattered(rng, kind, lengths);
  const bool flat = !rng.one_in(3);
  const Dims sizes = prepend(ranges.total, random_regular_sizes(rng, flat ? 3 : 4));
  const Dims order = flat ? Dims{0, 2, 3, 1} : Dims{0, 2, 3, 4, 1};
  Layout layout = rng.one_in(3) ? row_major(sizes) : packed_layout(sizes, order);
  Subject subject = from_values(make_input(DType::Float32, std::move(layout)), ranges);
  subject.topic = "channels-last";
  return subject;
}

// Adds `count` calls for each kind, and some more for channels-last and the three-rule edition.
void add_calls(Suite& suite, Rng& rng, const Op& op, int count,
               const std::function<std::vector<Operand>(const Subject&)>& operands) {
  const auto add = [&](Subject&& subject) {
    std::vector<Operand> given = operands(subject);
    if (op.effect == Effect::Query) return subject.add_call(suite, op, std::move(given));
    add_call_and_write(suite, rng, std::move(subject), op, std::move(given));
  };
  for_random_subjects(rng, count, {.allocates = true}, add);
  for (const Kind kind : {Kind::Jagged, Kind::Holes}) {
    for (int i = 0; i < count / 5; ++i) add(channels_last_subject(rng, kind));
    for (int i = 0; op.find("preserve") && i < count / 12; ++i) {
      add(random_subject(rng, kind, {.regular_dims = 2, .preserve = Preserve::ThreeRule}));
    }
  }
}

Operand random_dtype(Rng& rng) { return rng.one_in(2) ? Operand(rng.pick(kDTypes)) : Operand(); }

void add_copies(Suite& suite, Rng& rng) {
  const auto format = [&](const Subject& subject) {
    return std::vector<Operand>{random_format(rng, subject)};
  };
  add_calls(suite, rng, ops::is_contiguous, 150, format);
  add_calls(suite, rng, ops::contiguous, 220, format);
  add_calls(suite, rng, ops::clone, 180, format);
  add_calls(suite, rng, ops::to, 190, [&](const Subject& subject) {
    return std::vector<Operand>{random_dtype(rng), random_format(rng, subject), rng.one_in(4)};
  });
}

void add_likes(Suite& suite, Rng& rng) {
  constexpr int kCount = 50;
  for (const Op* op : {&ops::empty_like, &ops::zeros_like, &ops::ones_like}) {
    add_calls(suite, rng, *op, kCount, [&](const Subject& subject) {
      return std::vector<Operand>{random_dtype(rng), random_format(rng, subject)};
    });
  }
  add_calls(suite, rng, ops::full_like, kCount, [&](const Subject& subject) {
    return std::vector<Operand>{rng.pick<Scalar>({int64_t{7}, -2.5, int64_t{300}, true}),
                                random_dtype(rng), random_format(rng, subject)};
  });
  const auto random_fill = [&](const Subject& subject) {
    const bool converts = !is_floating(subject.dtype) && !rng.one_in(8);
    return std::vector<Operand>{
        rng.below(1000), rng.pick({Generator::Philox, Generator::Mt19937}),
        converts ? Operand(rng.pick({DType::Float32, DType::Float64})) : Operand(),
        random_format(rng, subject)};
  };
  add_calls(suite, rng, ops::rand_like, kCount, random_fill);
  add_calls(suite, rng, ops::randn_like, kCount, random_fill);
  add_calls(suite, rng, ops::randint_like, kCount, [&](const Subject& subject) {
    std::vector<Operand> operands = random_fill(subject);
    operands.insert(operands.begin(), {rng.below(3), rng.pick<int64_t>({2, 10, 100, 100})});
    return operands;
  });

  // The one case that allocates for a batch that `narrow` has emptied; see `Wishes::allocates`.
  Subject emptied = plain_subject(Kind::Strided, DType::Int16, {2, 1}, {2});
  emptied.name = emptied.call(ops::narrow, {int64_t{0}, int64_t{1}, int64_t{0}});
  emptied.topic = "empty-batch";
  emptied.add_call(suite, ops::empty_like, {ops::kNone, MemoryFormat::Contiguous});
}

// A value that does not fit must leave every component as it was.
void add_fills(Suite& suite, Rng& rng) {
  for_random_subjects(rng, 170, {.allocates = true}, [&](Subject&& subject) {
    const bool may_not_fit = rng.one_in(8);
    subject.call(ops::fill_, {may_not_fit ? Scalar(1e300) : Scalar(rng.between(0, 100))});
    if (may_not_fit) subject.call(ops::alias);
    std::move(subject).add_to(suite, ops::fill_);
  });
}

}  // namespace

void add_copying_cases(Suite& suite) {
  Rng rng(0x6e06);
  add_copies(suite, rng);
  add_likes(suite, rng);
  add_fills(suite, rng);
}

}  // namespace stridewise::conformance::nested
