// nested_narrow.
#include <algorithm>

#include "conformance/suite/layouts.h"
#include "conformance/suite/nested/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

struct Call {
  Input self;
  int64_t dim = 1;
  Operand start;
  Operand length;
  NestedLayout layout = NestedLayout::Jagged;
};

// With `writes`, the case goes on to write into one component.
void add(Suite& suite, std::string_view topic, Call call, bool writes = false) {
  Subject subject{call.layout == NestedLayout::Strided ? Kind::Strided : Kind::Jagged, topic};
  subject.name = subject.builder.input(std::move(call.self));
  subject.name = subject.call(ops::nested_narrow, {call.dim, call.start, call.length, call.layout});
  if (writes) {
    subject.name = subject.call(ops::select, {int64_t{0}, int64_t{-1}});
    subject.call(ops::fill_, {int64_t{1}});
  }
  std::move(subject).add_to(suite, ops::nested_narrow);
}

Dims random_dense_sizes(Rng& rng) {
  const Dims regular = random_regular_sizes(rng, rng.pick({0, 0, 1, 1, 2}));
  const int64_t width = rng.one_in(15) ? 0 : rng.between(1, 4);
  return prepend(rng.one_in(30) ? 0 : rng.between(1, 4), prepend(width, regular));
}

// Any layout whose first two dimensions can be merged.
Input mergeable_input(Rng& rng, const Dims& sizes) {
  Input input =
      random_input(rng, prepend(sizes[0] * sizes[1], Dims(sizes.begin() + 2, sizes.end())));
  input.layout.sizes = sizes;
  input.layout.strides = prepend(input.layout.strides[0] * sizes[1], input.layout.strides);
  return input;
}

// A list of equal numbers may be given as one number, or as a list of one.
Operand shortened(Rng& rng, const Dims& numbers) {
  if (numbers.empty() || std::ranges::count(numbers, numbers[0]) < std::ssize(numbers)) {
    return numbers;
  }
  return rng.pick<Operand>({numbers[0], numbers[0], Dims{numbers[0]}, numbers});
}

// Valid ranges of dimension `dim`, as lists.
Call random_ranges(Rng& rng, Input self, int64_t dim, NestedLayout layout) {
  const int64_t width = self.layout.sizes[dim];
  Dims starts(self.layout.sizes[0]);
  Dims lengths(starts.size());
  const bool same_starts = rng.one_in(4);
  const bool same_lengths = same_starts && rng.one_in(2);
  for (std::size_t row = 0; row < starts.size(); ++row) {
    starts[row] = same_starts && row > 0 ? starts[0] : rng.between(0, width);
    if (starts[row] == width && !same_starts && rng.one_in(2)) starts[row] = 0;
    lengths[row] = same_lengths && row > 0 ? lengths[0] : rng.between(0, width - starts[row]);
  }
  return {std::move(self), dim, starts, lengths, layout};
}

void add_valid(Suite& suite, Rng& rng, std::string_view topic, Call call) {
  call.start = shortened(rng, std::get<Dims>(call.start));
  call.length = shortened(rng, std::get<Dims>(call.length));
  add(suite, topic, std::move(call), rng.one_in(8));
}

// Breaks one range, or leaves it only just valid.
void add_bounds(Suite& suite, Rng& rng, Call call) {
  auto& starts = std::get<Dims>(call.start);
  auto& lengths = std::get<Dims>(call.length);
  if (starts.empty()) return;
  const int64_t width = call.self.layout.sizes[call.dim];
  const int64_t row = rng.below(std::ssize(starts));
  const int64_t way = rng.below(8);
  if (way < 3) {
    starts[row] = rng.pick<int64_t>({-1, -width, -width - 1, width - lengths[row],
                                     width - lengths[row] + 1, extreme_integer(rng)});
  } else if (way < 6) {
    lengths[row] =
        rng.pick<int64_t>({-1, width - starts[row], width - starts[row] + 1, extreme_integer(rng)});
  } else {
    (way == 6 ? starts : lengths).resize(rng.below(6));
  }
  add(suite, "bounds", std::move(call));
}

// Whole rows but for the first and the last, which decide whether there are holes.
void add_nearly_abutting(Suite& suite, Rng& rng) {
  constexpr int64_t kWidth = 2;
  for (int64_t batch = 1; batch <= 4; ++batch) {
    for (const Dims& ends : all_tuples(4, 0, kWidth)) {
      if (ends[0] + ends[1] > kWidth || ends[2] + ends[3] > kWidth) continue;
      Dims starts(batch, 0);
      Dims lengths(batch, kWidth);
      std::tie(starts[0], lengths[0]) = std::pair(ends[0], ends[1]);
      std::tie(starts.back(), lengths.back()) = std::pair(ends[2], ends[3]);
      add(suite, "abutting", {mergeable_input(rng, {batch, kWidth}), 1, starts, lengths});
      if (batch > 2 && rng.one_in(2)) --lengths[1];
      add(suite, "abutting", {mergeable_input(rng, {batch, kWidth, 2}), 1, starts, lengths});
    }
  }
}

void add_jagged(Suite& suite, Rng& rng) {
  const auto mergeable = [&] {
    return random_ranges(rng, mergeable_input(rng, random_dense_sizes(rng)), 1,
                         NestedLayout::Jagged);
  };
  for (int i = 0; i < 700; ++i) add_valid(suite, rng, "ranges", mergeable());
  for (int i = 0; i < 280; ++i) add_bounds(suite, rng, mergeable());
  for (int i = 0; i < 160; ++i) {
    add_valid(
        suite, rng, "any-layout",
        random_ranges(rng, random_input(rng, random_dense_sizes(rng)), 1, NestedLayout::Jagged));
  }
  add_nearly_abutting(suite, rng);
}

// A start at the end of the batch makes PyTorch read past an array, so only one case has it.
void add_strided_batch(Suite& suite, Rng& rng) {
  for (int i = 0; i < 480; ++i) {
    const int64_t batch = rng.between(1, 4);
    const Dims sizes = prepend(batch, random_regular_sizes(rng, rng.below(4)));
    int64_t start = rng.between(-batch, batch - 1);
    int64_t length = rng.between(0, start < 0 ? -start : batch - start);
    if (rng.one_in(8)) start = rng.pick<int64_t>({-batch - 1, batch + 1, extreme_integer(rng)});
    if (rng.one_in(8))
      length = rng.pick<int64_t>({-1, length + 1, batch + 1, extreme_integer(rng)});
    Input self = random_input(rng, sizes);
    add(suite, "batch", {std::move(self), 0, start, length, NestedLayout::Strided},
        length > 0 && rng.one_in(6));
  }
  add(suite, "batch-end",
      {make_input(DType::Int8, row_major({0, 2})), 0, int64_t{0}, int64_t{0},
       NestedLayout::Strided});
}

void add_strided_rows(Suite& suite, Rng& rng) {
  for (int i = 0; i < 520; ++i) {
    Input self = random_input(rng, random_dense_sizes(rng));
    const int64_t rank = self.layout.rank();
    const int64_t dim = rng.between(1, rank - 1);
    Call call = random_ranges(rng, std::move(self), dim, NestedLayout::Strided);
    if (i % 4 == 0) {
      add_bounds(suite, rng, std::move(call));
    } else {
      if (rng.one_in(4)) call.dim -= rank;
      add_valid(suite, rng, "ranges", std::move(call));
    }
  }
}

void add_dims(Suite& suite, NestedLayout layout) {
  for (int64_t rank = 0; rank <= 3; ++rank) {
    const Input self = make_input(DType::Float32, row_major(Dims(rank, 2)));
    for (const int64_t dim : Dims{INT64_MIN, -4, -3, -2, -1, 0, 1, 2, 3, INT64_MAX}) {
      add(suite, "dim", {self, dim, int64_t{0}, int64_t{1}, layout});
      add(suite, "dim", {self, dim, Dims{0, 1}, int64_t{1}, layout});
    }
    add(suite, "dim", {self, 1, int64_t{0}, Dims{1, 1, 1}, layout});
    add(suite, "dim", {self, 0, int64_t{0}, Dims{1}, layout});
  }
}

}  // namespace

void add_narrowing_cases(Suite& suite) {
  Rng rng(0x6e02);
  add_jagged(suite, rng);
  add_strided_batch(suite, rng);
  add_strided_rows(suite, rng);
  add_dims(suite, NestedLayout::Strided);
  add_dims(suite, NestedLayout::Jagged);
}

}  // namespace stridewise::conformance::nested
