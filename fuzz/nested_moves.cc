// Calls that make nested tensors, and those that only nested tensors have.
#include <algorithm>

#include "fuzz/moves.h"
#include "spec/ops.h"

namespace stridewise::fuzz {
namespace {

bool can_be_batch(const Draft& draft, const Subject& self, int64_t least_rank) {
  return self.rank() >= least_rank &&
         std::ranges::all_of(self.sizes, [&](int64_t size) { return size <= draft.scale(); });
}

Operands nested_tensor(Draft& draft, const Subject& self) {
  if (!can_be_batch(draft, self, 0)) return std::nullopt;
  Rng& rng = draft.rng();
  const auto layout =
      self.rank() == 0 ? NestedLayout::Strided : rng.pick(enum_values<NestedLayout>());
  const int64_t ragged = rng.one_in(4) ? draw_up_to(rng, self.rank() - 1) : 0;
  std::vector<std::string> names{self.name};
  for (int64_t left = rng.below(4); left > 0; --left) {
    Dims sizes = self.sizes;
    for (int64_t dim = 0; dim < self.rank(); ++dim) {
      if (dim == ragged || (layout == NestedLayout::Strided && rng.one_in(4))) {
        sizes[dim] = draw_up_to(rng, sizes[dim] + (dim == ragged ? 1 : 0));
      }
    }
    names.push_back(draw_partner(draft, self, self.dtype, sizes));
  }
  rng.shuffle(names);
  return std::vector<Operand>{names, layout};
}

Operands from_jagged(Draft& draft, const Subject& self) {
  if (!can_be_batch(draft, self, 1)) return std::nullopt;
  Rng& rng = draft.rng();
  const int64_t total = self.sizes[0];
  const int64_t batch = rng.one_in(16) ? 0 : 1 + draw_up_to(rng, rng.one_in(2) ? 3 : total);
  Dims offsets(batch + 1);
  for (int64_t& offset : offsets) offset = rng.between(0, total);
  std::ranges::sort(offsets);
  if (!rng.one_in(3)) offsets.front() = 0;
  if (!rng.one_in(3)) offsets.back() = total;
  if (!rng.one_in(3)) return on(self, offsets);
  Dims lengths(batch);
  // With lengths, rows may also lie in any order, and overlap.
  const bool tangled = rng.one_in(3);
  if (tangled) rng.shuffle(offsets);
  for (int64_t i = 0; i < batch; ++i) {
    lengths[i] = draw_up_to(rng, (tangled ? total : offsets[i + 1]) - offsets[i]);
  }
  return on(self, offsets, lengths);
}

Operands nested_narrow(Draft& draft, const Subject& self) {
  if (!can_be_batch(draft, self, 2)) return std::nullopt;
  Rng& rng = draft.rng();
  const auto layout = rng.one_in(3) ? NestedLayout::Strided : NestedLayout::Jagged;
  const int64_t dim = layout == NestedLayout::Jagged ? 1 : rng.below(self.rank());
  const int64_t size = self.sizes[dim];
  const bool one_start = dim == 0 || self.sizes[0] == 0 || rng.one_in(4);
  const bool one_length = dim == 0 || self.sizes[0] == 0 || rng.one_in(4);
  Dims starts(one_start ? 1 : self.sizes[0]);
  for (int64_t& start : starts) start = rng.one_in(3) ? 0 : draw_up_to(rng, size);
  Dims lengths(one_length ? 1 : self.sizes[0]);
  for (int64_t i = 0; i < std::ssize(lengths); ++i) {
    const int64_t room = size - (one_start || one_length ? std::ranges::max(starts) : starts[i]);
    lengths[i] = rng.one_in(3) ? room : draw_up_to(rng, room);
  }
  return on(self, dim, one_start ? Operand(starts[0]) : starts,
            one_length ? Operand(lengths[0]) : lengths, layout);
}

Operands padded_to_jagged(Draft& draft, const Subject& self) {
  if (!can_be_batch(draft, self, 2)) return std::nullopt;
  Dims lengths(self.sizes[0]);
  for (int64_t& length : lengths) length = draw_up_to(draft.rng(), self.sizes[1]);
  return on(self, lengths);
}

Operands to_padded_tensor(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  const Scalar padding = draw_scalar(rng, self.dtype);
  if (rng.one_in(2)) return on(self, padding);
  const auto* jagged = std::get_if<Jagged>(&self.value);
  Dims sizes = self.longest;
  if (jagged != nullptr) {
    sizes[jagged->ragged_dim] = draw_up_to(rng, wrapping_add(sizes[jagged->ragged_dim], 2));
  } else if (self.rank() < 6) {
    for (int64_t& size : sizes) size = wrapping_add(size, rng.pick({0, 0, 1, 2}));
  }
  return on(self, padding, sizes);
}

// Keeps the batch and each irregular dimension, and regroups the regular ones at the end.
Operands new_shape(Draft& draft, const Subject& self) {
  const auto* jagged = std::get_if<Jagged>(&self.value);
  int64_t kept = jagged != nullptr ? jagged->ragged_dim + 1 : 1;
  for (int64_t dim = kept; dim < self.rank(); ++dim) {
    if (self.sizes[dim] != self.longest[dim]) kept = dim + 1;
  }
  Dims sizes(self.sizes.begin(), self.sizes.begin() + kept);
  for (int64_t dim = 1; dim < kept; ++dim) {
    const bool ragged = jagged != nullptr ? dim == jagged->ragged_dim : draft.rng().one_in(2);
    if (ragged || self.sizes[dim] != self.longest[dim]) sizes[dim] = -1;
  }
  const Dims rest = draw_regrouping(draft.rng(), Dims(self.sizes.begin() + kept, self.sizes.end()));
  sizes.insert(sizes.end(), rest.begin(), rest.end());
  return on(self, sizes);
}

}  // namespace

std::vector<Move> nested_moves() {
  using enum Subject::Kind;
  return {{&ops::nested_tensor, Dense, nested_tensor},
          {&ops::nested_tensor, Dense, nested_tensor},
          {&ops::nested_tensor_from_jagged, Dense, from_jagged},
          {&ops::nested_narrow, Dense, nested_narrow},
          {&ops::padded_to_jagged, Dense, padded_to_jagged},
          {&ops::to_padded_tensor, Nested, to_padded_tensor},
          {&ops::to_padded_tensor, Nested, to_padded_tensor},
          {&ops::to_padded_tensor, Nested, to_padded_tensor},
          {&ops::view, Nested, new_shape},
          {&ops::reshape, Nested, new_shape}};
}

}  // namespace stridewise::fuzz
