// nested_tensor and nested_tensor_from_jagged.
#include "conformance/suite/layouts.h"
#include "conformance/suite/nested/families.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

// Sizes of one rank that differ in at most `ragged_dims` dimensions.
std::vector<Dims> random_component_sizes(Rng& rng, int64_t rank, int64_t ragged_dims) {
  const int64_t batch = rng.between(1, 4);
  std::vector<Dims> sizes(batch, random_regular_sizes(rng, rank));
  for (int64_t i = 0; rank > 0 && i < ragged_dims; ++i) {
    const int64_t dim = rng.one_in(2) ? 0 : rng.below(rank);
    const Dims lengths = random_lengths(rng, batch);
    for (int64_t row = 0; row < batch; ++row) sizes[row][dim] = lengths[row];
  }
  return sizes;
}

void add_list(Suite& suite, std::string_view topic, NestedLayout layout, std::vector<Input> inputs,
              bool writes = false) {
  Subject subject = from_components(layout, std::move(inputs));
  subject.topic = topic;
  if (writes) subject.call(ops::fill_, {int64_t{1}});
  std::move(subject).add_to(suite, ops::nested_tensor);
}

void add_lists(Suite& suite, Rng& rng, NestedLayout layout) {
  const auto random_list = [&](int64_t rank, int64_t ragged_dims) {
    const DType dtype = rng.pick(kDTypes);
    std::vector<Input> inputs;
    for (const Dims& sizes : random_component_sizes(rng, rank, ragged_dims)) {
      inputs.push_back(random_input_of(rng, dtype, sizes));
    }
    return inputs;
  };
  add_list(suite, "empty-batch", layout, {});
  for (int i = 0; i < 520; ++i) {
    const int64_t rank = rng.pick({0, 1, 1, 1, 2, 2, 2, 2, 3, 3});
    const int64_t ragged_dims = rng.pick({1, 1, 1, 2, 3});
    add_list(suite, "sizes", layout, random_list(rank, ragged_dims));
  }
  for (int i = 0; i < 60; ++i) add_list(suite, "is-a-copy", layout, random_list(2, 1), true);
  for (int i = 0; i < 50; ++i) {
    std::vector<Input> inputs = random_list(2, 1);
    const Dims sizes = random_sizes(rng, rng.pick({0, 1, 3}), 2);
    inputs.insert(inputs.begin() + rng.below(std::ssize(inputs) + 1),
                  make_input(inputs[0].dtype, row_major(sizes)));
    add_list(suite, "mixed-ranks", layout, std::move(inputs));
  }
  for (const DType first : kDTypes) {
    for (const DType second : kDTypes) {
      if (layout == NestedLayout::Jagged && !rng.one_in(5)) continue;
      add_list(suite, "mixed-dtypes", layout,
               {make_input(first, row_major({2})), make_input(second, row_major({1}))});
    }
  }
  for (int i = 0; i < 100; ++i) {
    const int64_t rank = rng.between(4, 5);
    std::vector<Input> inputs;
    for (const Dims& sizes : random_component_sizes(rng, rank, 1)) {
      Dims order = rank == 4 ? Dims{0, 2, 3, 1} : Dims{0, 2, 3, 4, 1};
      if (rng.one_in(8)) order = random_order(rng, rank);
      inputs.push_back(make_input(DType::Int16, packed_layout(sizes, order)));
    }
    add_list(suite, "channels-last", layout, std::move(inputs));
  }
  for (const int64_t rank : {7, 20, 62}) {
    const Dims ones(rank - 1, 1);
    add_list(suite, "high-rank", layout,
             {make_input(DType::Int32, row_major(prepend(2, ones))),
              make_input(DType::Int32, row_major(prepend(1, ones)))});
  }
  for (const int64_t length : {int64_t{1} << 33, int64_t{1} << 62}) {
    add_list(suite, "extreme", layout,
             std::vector<Input>(4, make_input(DType::UInt8, row_major({length, 0}))));
  }
}

void add_from_jagged(Suite& suite, std::string_view topic, Input values, const Ranges& ranges) {
  CaseBuilder builder;
  const std::string name = builder.input(std::move(values));
  builder.step(ops::nested_tensor_from_jagged,
               {name, ranges.offsets, ranges.lengths ? Operand(*ranges.lengths) : Operand()});
  suite.add(
      group_of(ops::nested_tensor_from_jagged, ranges.lengths ? Kind::Holes : Kind::Jagged, topic),
      std::move(builder));
}

// Moves one offset or length to just inside or outside what is allowed, or far outside.
void disturb(Rng& rng, Ranges& ranges) {
  const bool a_length = ranges.lengths && rng.one_in(2);
  Dims& numbers = a_length ? *ranges.lengths : ranges.offsets;
  const int64_t row = rng.below(std::ssize(numbers));
  const int64_t room = ranges.total - (a_length ? ranges.offsets[row] : 0);
  numbers[row] = rng.pick<int64_t>(
      {-1, 0, room, room + 1, numbers[row] - 1, numbers[row] + 1, extreme_integer(rng)});
}

void add_ranges(Suite& suite, Rng& rng, Kind kind) {
  const auto random_ranges = [&](int64_t batch) {
    const Dims lengths = random_lengths(rng, batch);
    return kind == Kind::Jagged && rng.one_in(2) ? abutting(lengths)
                                                 : scattered(rng, kind, lengths);
  };
  const auto random_values = [&](const Ranges& ranges) {
    const Dims regular = random_regular_sizes(rng, rng.pick({0, 0, 1, 1, 2, 3}));
    return random_input(rng, prepend(ranges.total, regular));
  };
  for (int i = 0; i < 420; ++i) {
    const Ranges ranges = random_ranges(rng.one_in(15) ? 0 : rng.between(1, 5));
    add_from_jagged(suite, "ranges", random_values(ranges), ranges);
  }
  for (int i = 0; i < 220; ++i) {
    Ranges ranges = random_ranges(rng.between(1, 3));
    disturb(rng, ranges);
    add_from_jagged(suite, "bounds", random_values(ranges), ranges);
  }
  for (int i = 0; i < 70; ++i) {
    const Ranges ranges = random_ranges(rng.between(1, 3));
    Subject subject = from_values(random_values(ranges), ranges);
    subject.topic = "is-a-view";
    subject.builder.step(ops::fill_, {std::string("x"), int64_t{1}});
    subject.call(ops::alias);
    std::move(subject).add_to(suite, ops::nested_tensor_from_jagged);
  }
}

void add_wrong_counts(Suite& suite) {
  for (const Dims& sizes : {Dims{}, Dims{3}, Dims{2, 2}}) {
    const Input values = make_input(DType::Float32, row_major(sizes));
    for (int64_t offsets = 0; offsets <= 3; ++offsets) {
      add_from_jagged(suite, "counts", values, {.offsets = Dims(offsets, 0)});
      for (int64_t lengths = 0; lengths <= 3; ++lengths) {
        add_from_jagged(suite, "counts", values, {Dims(offsets, 0), Dims(lengths, 1)});
      }
    }
  }
}

}  // namespace

void add_construction_cases(Suite& suite) {
  Rng rng(0x6e01);
  add_lists(suite, rng, NestedLayout::Strided);
  add_lists(suite, rng, NestedLayout::Jagged);
  add_ranges(suite, rng, Kind::Jagged);
  add_ranges(suite, rng, Kind::Holes);
  add_wrong_counts(suite);
}

}  // namespace stridewise::conformance::nested
