#include "conformance/suite/nested/subjects.h"

#include <fmt/core.h>

#include <algorithm>

#include "conformance/suite/layouts.h"
#include "spec/ops.h"

namespace stridewise::conformance::nested {
namespace {

// What a random subject is made from.
struct Recipe {
  DType dtype;
  Dims lengths;
  Dims regular;
  Wishes wishes;
};

void set_sizes(Subject& subject, const Dims& lengths, const Dims& regular) {
  const auto batch = std::ssize(lengths);
  subject.shortest = prepend(batch, prepend(batch == 0 ? 0 : std::ranges::min(lengths), regular));
  subject.longest = prepend(batch, prepend(batch == 0 ? 0 : std::ranges::max(lengths), regular));
}

Subject listed(Rng& rng, NestedLayout layout, const Recipe& recipe) {
  const bool twice_ragged = layout == NestedLayout::Strided && rng.one_in(4);
  std::vector<Input> components;
  for (const int64_t length : recipe.lengths) {
    Dims sizes = prepend(length, recipe.regular);
    if (twice_ragged) sizes.back() = rng.between(1, 3);
    components.push_back(make_input(recipe.dtype, row_major(sizes)));
  }
  return from_components(layout, std::move(components), recipe.wishes.preserve);
}

// Ranges of the rows of a dense tensor. The first stops short of its row's end, so that they never
// abut.
Subject narrowed_rows(Rng& rng, Kind kind, const Recipe& recipe) {
  const auto batch = std::ssize(recipe.lengths);
  const int64_t width = std::ranges::max(recipe.lengths) + 1;
  Dims starts;
  for (const int64_t length : recipe.lengths) {
    starts.push_back(rng.below(width - length + (starts.empty() ? 0 : 1)));
  }
  Layout layout = row_major(prepend(batch, prepend(width, recipe.regular)));
  layout.offset = rng.below(3);
  Subject subject{kind, "narrowed-rows", CaseBuilder(recipe.wishes.preserve), "", recipe.dtype};
  subject.name = subject.builder.input(make_input(recipe.dtype, std::move(layout), 2));
  subject.name = subject.call(
      ops::nested_narrow, {int64_t{1}, starts, recipe.lengths,
                           kind == Kind::Strided ? NestedLayout::Strided : NestedLayout::Jagged});
  set_sizes(subject, recipe.lengths, recipe.regular);
  return subject;
}

Subject narrowed_batch(Rng& rng, const Recipe& recipe) {
  Recipe wider = recipe;
  const int64_t start = rng.below(2);
  if (start == 1) wider.lengths.insert(wider.lengths.begin(), 2);
  if (start == 0 || recipe.lengths.empty()) wider.lengths.push_back(1);
  Subject subject = plain_subject(Kind::Strided, recipe.dtype, wider.lengths, recipe.regular);
  subject.name = subject.call(ops::narrow, {int64_t{0}, start, std::ssize(recipe.lengths)});
  subject.topic = recipe.lengths.empty() ? "empty-batch" : "narrowed-batch";
  set_sizes(subject, recipe.lengths, recipe.regular);
  return subject;
}

// One index of a last dimension, which leaves gaps inside each component.
Subject selected(Rng& rng, const Recipe& recipe) {
  Dims regular = recipe.regular;
  regular.push_back(2);
  Subject subject = plain_subject(Kind::Strided, recipe.dtype, recipe.lengths, regular);
  subject.name = subject.call(ops::select, {subject.rank() - 1, rng.below(2)});
  subject.topic = "gaps";
  set_sizes(subject, recipe.lengths, recipe.regular);
  return subject;
}

Subject random_strided(Rng& rng, const Recipe& recipe) {
  if (recipe.lengths.empty()) {
    if (recipe.wishes.allocates || rng.one_in(3)) return from_components(NestedLayout::Strided, {});
    return narrowed_batch(rng, recipe);
  }
  const int64_t way = rng.below(20);
  if (way == 0) return narrowed_rows(rng, Kind::Strided, recipe);
  if (way == 1 && !recipe.wishes.regular_dims) {
    Subject scalars = from_components(
        NestedLayout::Strided,
        std::vector<Input>(recipe.lengths.size(), make_input(recipe.dtype, Layout{})));
    scalars.topic = "scalars";
    return scalars;
  }
  if (way < 5) return narrowed_batch(rng, recipe);
  if (way < 7) return selected(rng, recipe);
  return listed(rng, NestedLayout::Strided, recipe);
}

Subject random_jagged(Rng& rng, Kind kind, const Recipe& recipe) {
  if (!recipe.lengths.empty() && numel(recipe.regular) > 0 && rng.one_in(4)) {
    return kind == Kind::Holes ? narrowed_rows(rng, kind, recipe)
                               : listed(rng, NestedLayout::Jagged, recipe);
  }
  const bool abuts = kind == Kind::Jagged && !rng.one_in(6);
  const Ranges ranges = abuts ? abutting(recipe.lengths) : scattered(rng, kind, recipe.lengths);
  return from_values(random_input_of(rng, recipe.dtype, prepend(ranges.total, recipe.regular)),
                     ranges, recipe.wishes.preserve);
}

}  // namespace

std::string group_of(const Op& op, Kind kind, std::string_view topic) {
  constexpr std::array kNames{"strided", "jagged", "jagged/holes"};
  return fmt::format("{}/{}/{}", op.name, kNames[static_cast<std::size_t>(kind)], topic);
}

std::string Subject::call(const Op& op, std::vector<Operand> operands) {
  operands.insert(operands.begin(), name);
  return builder.step(op, std::move(operands));
}

void Subject::transpose(int64_t dim0, int64_t dim1) {
  name = call(ops::transpose, {dim0, dim1});
  topic = "transposed";
  std::swap(shortest[dim0], shortest[dim1]);
  std::swap(longest[dim0], longest[dim1]);
  if (ragged_dim == dim0 || ragged_dim == dim1) ragged_dim = dim0 + dim1 - ragged_dim;
}

void Subject::add_to(Suite& suite, const Op& op) && {
  suite.add(group_of(op, kind, topic), std::move(builder));
}

void Subject::add_call(Suite& suite, const Op& op, std::vector<Operand> operands) const {
  Subject copy = *this;
  copy.call(op, std::move(operands));
  std::move(copy).add_to(suite, op);
}

Ranges abutting(const Dims& lengths) {
  Ranges ranges{.offsets = {0}};
  for (const int64_t length : lengths) ranges.offsets.push_back(ranges.total += length);
  return ranges;
}

Ranges scattered(Rng& rng, Kind kind, const Dims& lengths) {
  const bool holes = kind == Kind::Holes;
  Ranges ranges{.total = rng.below(3)};
  for (const int64_t length : lengths) {
    ranges.offsets.push_back(ranges.total);
    ranges.total += length + (holes ? rng.pick({0, 0, 1, 2}) : 0);
  }
  ranges.offsets.push_back(ranges.total);
  ranges.total += rng.below(2);
  if (!holes) return ranges;
  ranges.lengths = lengths;
  if (rng.one_in(6)) {  // Out of order, and perhaps overlapping.
    for (std::size_t row = 0; row < lengths.size(); ++row) {
      ranges.offsets[row] = rng.between(0, ranges.total - lengths[row]);
    }
  }
  return ranges;
}

Dims prepend(int64_t first, Dims rest) {
  rest.insert(rest.begin(), first);
  return rest;
}

Dims random_lengths(Rng& rng, int64_t batch, int64_t longest) {
  const int64_t shortest = rng.one_in(2) ? 0 : 1;
  if (rng.one_in(10)) return Dims(batch, rng.between(shortest, longest));
  Dims lengths(batch);
  for (int64_t& length : lengths) length = rng.between(shortest, longest);
  return lengths;
}

Dims random_regular_sizes(Rng& rng, int64_t count) {
  Dims sizes(count);
  for (int64_t& size : sizes) size = rng.between(1, count == 1 ? 4 : (count == 2 ? 3 : 2));
  if (count > 0 && rng.one_in(20)) sizes[rng.below(count)] = 0;
  return sizes;
}

Input random_input_of(Rng& rng, DType dtype, const Dims& sizes) {
  if (rng.one_in(3)) return make_input(dtype, row_major(sizes));
  Input input = random_input(rng, sizes);
  input.dtype = dtype;
  return input;
}

int64_t extreme_integer(Rng& rng) {
  return rng.pick<int64_t>({INT64_MAX, INT64_MAX - 1, INT64_MIN, INT64_MIN + 1, int64_t{1} << 62,
                            -(int64_t{1} << 62), int64_t{1} << 32, (int64_t{1} << 32) + 1,
                            -(int64_t{1} << 32), int64_t{1} << 31});
}

Subject from_components(NestedLayout layout, std::vector<Input> components, Preserve preserve) {
  Subject subject{layout == NestedLayout::Strided ? Kind::Strided : Kind::Jagged,
                  components.empty() ? "empty-batch" : "listed", CaseBuilder(preserve)};
  if (!components.empty()) {
    subject.dtype = components[0].dtype;
    subject.shortest = subject.longest = components[0].layout.sizes;
  }
  std::vector<std::string> names;
  for (Input& component : components) {
    const Dims& sizes = component.layout.sizes;
    for (std::size_t dim = 0; dim < std::min(sizes.size(), subject.longest.size()); ++dim) {
      subject.shortest[dim] = std::min(subject.shortest[dim], sizes[dim]);
      subject.longest[dim] = std::max(subject.longest[dim], sizes[dim]);
    }
    names.push_back(subject.builder.input(std::move(component)));
  }
  subject.shortest = prepend(std::ssize(names), subject.shortest);
  subject.longest = prepend(std::ssize(names), subject.longest);
  subject.name = subject.builder.step(ops::nested_tensor, {names, layout});
  return subject;
}

Subject from_values(Input values, const Ranges& ranges, Preserve preserve) {
  Dims lengths = ranges.lengths.value_or(Dims{});
  for (std::size_t row = 1; !ranges.lengths && row < ranges.offsets.size(); ++row) {
    lengths.push_back(ranges.offsets[row] - ranges.offsets[row - 1]);
  }
  Subject subject{ranges.lengths ? Kind::Holes : Kind::Jagged,
                  lengths.empty() ? "empty-batch" : "values", CaseBuilder(preserve), "",
                  values.dtype};
  set_sizes(subject, lengths, Dims(values.layout.sizes.begin() + 1, values.layout.sizes.end()));
  subject.name = subject.builder.input(std::move(values));
  subject.name =
      subject.call(ops::nested_tensor_from_jagged,
                   {ranges.offsets, ranges.lengths ? Operand(*ranges.lengths) : Operand()});
  return subject;
}

Subject plain_subject(Kind kind, DType dtype, const Dims& lengths, const Dims& regular) {
  if (kind == Kind::Strided) {
    std::vector<Input> components;
    for (const int64_t length : lengths) {
      components.push_back(make_input(dtype, row_major(prepend(length, regular))));
    }
    return from_components(NestedLayout::Strided, std::move(components));
  }
  Ranges ranges = abutting(lengths);
  if (kind == Kind::Holes) {
    for (int64_t row = 0; row < std::ssize(lengths); ++row) ranges.offsets[row] += row + 1;
    ranges.offsets.back() = ranges.total += std::ssize(lengths);
    ranges.lengths = lengths;
  }
  return from_values(make_input(dtype, row_major(prepend(ranges.total, regular))), ranges);
}

Subject random_subject(Rng& rng, Kind kind, const Wishes& wishes) {
  const int64_t batch = rng.one_in(25) ? 0 : rng.pick({1, 2, 2, 2, 3, 3, 4});
  const int64_t regular_dims = wishes.regular_dims.value_or(rng.pick({0, 0, 1, 1, 1, 1, 2, 2}));
  const Recipe recipe{.dtype = wishes.dtype.value_or(rng.pick(kDTypes)),
                      .lengths = random_lengths(rng, batch),
                      .regular = random_regular_sizes(rng, regular_dims),
                      .wishes = wishes};
  Subject subject =
      kind == Kind::Strided ? random_strided(rng, recipe) : random_jagged(rng, kind, recipe);
  if (subject.rank() > 2 && rng.one_in(6)) {
    const int64_t first = rng.between(1, subject.rank() - 2);
    subject.transpose(first, rng.between(first + 1, subject.rank() - 1));
  }
  return subject;
}

int64_t random_dim(Rng& rng, int64_t rank) {
  if (rng.one_in(16)) return rng.pick<int64_t>({rank, -rank - 1, extreme_integer(rng)});
  const int64_t dim = rng.below(rank);
  return rng.one_in(4) ? dim - rank : dim;
}

void add_call_and_write(Suite& suite, Rng& rng, Subject subject, const Op& op,
                        std::vector<Operand> operands) {
  subject.name = subject.call(op, std::move(operands));
  if (rng.one_in(8)) {
    subject.name = subject.call(ops::select, {int64_t{0}, int64_t{0}});
    subject.call(ops::fill_, {int64_t{1}});
  }
  std::move(subject).add_to(suite, op);
}

void for_random_subjects(Rng& rng, int count, const Wishes& wishes,
                         const std::function<void(Subject&&)>& visit) {
  for (const Kind kind : kKinds) {
    for (int i = 0; i < count; ++i) visit(random_subject(rng, kind, wishes));
  }
}

}  // namespace stridewise::conformance::nested
