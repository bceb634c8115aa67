// Views. Those that nested tensors also have draw within the sizes that every component has.
#include <algorithm>

#include "conformance/suite/views/arguments.h"
#include "fuzz/moves.h"
#include "spec/ops.h"

namespace stridewise::fuzz {
namespace {

// A dimension of the subject, and the way that the call writes it.
struct Axis {
  Axis(Rng& rng, const Subject& subject)
      : position(rng.below(std::max<int64_t>(subject.rank(), 1))),
        written(spell(rng, position, std::max<int64_t>(subject.rank(), 1))),
        size(subject.rank() == 0 ? 1 : subject.sizes[position]) {}

  int64_t position;
  int64_t written;
  int64_t size;
};

Operand or_omitted(Rng& rng, int64_t number) { return rng.one_in(4) ? Operand() : number; }

Dims spelt(Rng& rng, Dims positions, int64_t count) {
  for (int64_t& position : positions) position = spell(rng, position, count);
  return positions;
}

Operands no_arguments(Draft& /*draft*/, const Subject& self) { return on(self); }

Operands new_shape(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  return on(self, rng.one_in(3) ? draw_factors(rng, numel(self.sizes))
                                : draw_regrouping(rng, self.sizes));
}

Operands flatten(Draft& draft, const Subject& self) {
  Axis first(draft.rng(), self);
  Axis last(draft.rng(), self);
  if (first.position > last.position) std::swap(first, last);
  return on(self, first.written, or_omitted(draft.rng(), last.written));
}

Operands unflatten(Draft& draft, const Subject& self) {
  if (self.rank() == 0) return std::nullopt;
  const Axis axis(draft.rng(), self);
  const Dims sizes = draw_factors(draft.rng(), axis.size);
  return on(self, axis.written, sizes.empty() ? Dims{1} : sizes);
}

Operands squeeze(Draft& draft, const Subject& self) {
  Axis axis(draft.rng(), self);
  if (axis.size != 1) axis = Axis(draft.rng(), self);
  return on(self, or_omitted(draft.rng(), axis.written));
}

Operands unsqueeze(Draft& draft, const Subject& self) {
  const int64_t position = draft.rng().below(self.rank() + 1);
  return on(self, spell(draft.rng(), position, self.rank() + 1));
}

Operands expand(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  const auto repeats = [&] { return rng.pick<int64_t>({0, 1, 2, 2, 2, 3, 3, 9}); };
  Dims sizes(rng.pick({0, 0, 1, 2}));
  for (int64_t& size : sizes) size = repeats();
  for (const int64_t size : self.sizes) {
    sizes.push_back(rng.one_in(4) ? -1 : (size == 1 ? repeats() : size));
  }
  return on(self, sizes);
}

Operands view_dtype(Draft& draft, const Subject& self) {
  const DType dtype = draw_dtype(draft);
  const int64_t ratio = element_size(dtype) / element_size(self.dtype);
  if (ratio < 2 || draft.rng().one_in(2)) return on(self, dtype);
  // Wider elements seldom fit, so they get a tensor that is made for them.
  const Dims sizes{draft.rng().between(1, 2), ratio * draft.rng().between(1, 2)};
  return std::vector<Operand>{draft.add_input(self.dtype, sizes), dtype};
}

Operands transpose(Draft& draft, const Subject& self) {
  const Axis first(draft.rng(), self);
  return on(self, first.written, Axis(draft.rng(), self).written);
}

Operands permute(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  return on(self, spelt(rng, conformance::random_order(rng, self.rank()), self.rank()));
}

Operands movedim(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  if (rng.one_in(2)) return transpose(draft, self);
  const int64_t count = draw_up_to(rng, self.rank());
  std::array<Dims, 2> lists;
  for (Dims& list : lists) {
    list = spelt(rng, conformance::random_order(rng, self.rank()), self.rank());
    list.resize(count);
  }
  return on(self, lists[0], lists[1]);
}

Operands narrow(Draft& draft, const Subject& self) {
  if (self.rank() == 0) return std::nullopt;
  Rng& rng = draft.rng();
  const Axis axis(rng, self);
  const int64_t length = axis.size - draw_up_to(rng, axis.size - rng.pick({0, 1, 1, 1}));
  const int64_t start = draw_up_to(rng, axis.size - length);
  // At times the end wraps, which a careless bounds check lets through.
  if (self.kind == Subject::Kind::Dense && start > 0 && rng.one_in(24)) {
    return on(self, axis.written, start, INT64_MAX - rng.below(start));
  }
  return on(self, axis.written, spell(rng, start, axis.size), length);
}

Operands select(Draft& draft, const Subject& self) {
  const Axis axis(draft.rng(), self);
  if (self.rank() == 0) return std::nullopt;
  // At times an index that only the longer components have.
  const bool past = self.kind == Subject::Kind::Nested && draft.rng().one_in(2);
  const int64_t size = past ? self.longest[axis.position] : axis.size;
  if (size == 0) return std::nullopt;
  const int64_t index = draw_up_to(draft.rng(), size - 1);
  return on(self, axis.written, spell(draft.rng(), index, size));
}

Operands slice(Draft& draft, const Subject& self) {
  if (self.rank() == 0) return std::nullopt;
  Rng& rng = draft.rng();
  const Axis axis(rng, self);
  const auto bound = [&](int64_t position) -> Operand {
    if (rng.one_in(16)) return draw_extreme(rng);
    if (rng.one_in(8)) return wrapping_mul(wrapping_add(axis.size, 2), rng.pick({-1, 1}));
    return or_omitted(rng, spell(rng, position, axis.size));
  };
  const int64_t first = draw_up_to(rng, axis.size / 2);
  const Operand start = bound(first);
  const Operand end = bound(axis.size - draw_up_to(rng, axis.size / 2));
  return on(self, axis.written, start, end, or_omitted(rng, rng.pick({1, 1, 2, 2, 3})));
}

Operands diagonal(Draft& draft, const Subject& self) {
  if (self.rank() < 2) return std::nullopt;
  Rng& rng = draft.rng();
  const Dims order = conformance::random_order(rng, self.rank());
  const int64_t offset =
      rng.one_in(2) ? rng.between(-1, 1)
                    : draw_up_to(rng, self.sizes[order[1]]) - draw_up_to(rng, self.sizes[order[0]]);
  const Dims dims = spelt(rng, order, self.rank());
  return on(self, offset, dims[0], dims[1]);
}

Operands unfold(Draft& draft, const Subject& self) {
  const Axis axis(draft.rng(), self);
  const int64_t size = draw_up_to(draft.rng(), axis.size);
  return on(self, axis.written, size, draft.rng().between(1, 3));
}

Operands as_strided(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  const auto& tensor = std::get<Tensor>(self.value);
  const int64_t length = tensor.storage->size() / element_size(self.dtype);
  Layout layout = conformance::random_layout(rng, draw_sizes(rng, std::min(length, draft.scale())));
  while (storage_needed({layout.sizes, layout.strides}) > length) {
    if (layout.rank() == 0) return std::nullopt;
    const int64_t dim = rng.below(layout.rank());
    (length == 0 || rng.one_in(2) ? layout.sizes : layout.strides)[dim] /= 2;
  }
  const int64_t room = length - storage_needed({layout.sizes, layout.strides}).value_or(0);
  // At times a stride that wraps to 0 when it is counted in bytes.
  if (layout.rank() > 0 && rng.one_in(24)) {
    const int64_t dim = rng.below(layout.rank());
    layout.strides[dim] = int64_t{1} << rng.between(60, 62);
  }
  const bool keep_offset = tensor.layout.offset <= room && rng.one_in(3);
  return on(self, layout.sizes, layout.strides, keep_offset ? Operand() : draw_up_to(rng, room));
}

Operands unbind(Draft& draft, const Subject& self) {
  if (self.rank() == 0) return std::nullopt;
  if (self.kind == Subject::Kind::Nested) return on(self, or_omitted(draft.rng(), 0));
  return on(self, Axis(draft.rng(), self).written);
}

Operands chunk(Draft& draft, const Subject& self) {
  if (self.rank() == 0) return std::nullopt;
  const Axis axis(draft.rng(), self);
  return on(self, 1 + draw_up_to(draft.rng(), std::min(axis.size, draft.scale())), axis.written);
}

Operands split(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  if (self.rank() == 0 || rng.one_in(2)) return chunk(draft, self);
  const Axis axis(rng, self);
  Dims lengths(rng.below(4));
  int64_t left = axis.size;
  for (int64_t& length : lengths) left -= length = draw_up_to(rng, left);
  lengths.push_back(left);
  return on(self, lengths, axis.written);
}

Operands item_at(Draft& draft, const Subject& self) {
  if (self.sizes[0] == 0) return std::nullopt;
  const int64_t index = draw_up_to(draft.rng(), self.sizes[0] - 1);
  return on(self, spell(draft.rng(), index, self.sizes[0]));
}

Operands narrow_copy(Draft& draft, const Subject& self) {
  Operands operands = narrow(draft, self);
  if (!operands || !draft.rng().one_in(3)) return operands;
  Dims sizes = self.sizes;
  sizes[(std::get<int64_t>((*operands)[1]) + self.rank()) % self.rank()] =
      std::get<int64_t>((*operands)[3]);
  operands->push_back(draw_out(draft, self, self.dtype, sizes));
  return operands;
}

}  // namespace

Move default_move(const Op& op) {
  return {&op, Subject::Kind::Dense, [&op](Draft& draft, const Subject& self) -> Operands {
            auto operands =
                conformance::views::random_arguments(draft.rng(), op, std::get<Tensor>(self.value));
            operands.insert(operands.begin(), self.name);
            return operands;
          }};
}

std::vector<Move> view_moves() {
  using enum Subject::Kind;
  std::vector<Move> moves{{&ops::alias, Dense, no_arguments},
                          {&ops::alias, Nested, no_arguments},
                          {&ops::view, Dense, new_shape},
                          {&ops::view, Dense, new_shape},
                          {&ops::reshape, Dense, new_shape},
                          {&ops::flatten, Dense, flatten},
                          {&ops::unflatten, Dense, unflatten},
                          {&ops::squeeze, Dense, squeeze},
                          {&ops::unsqueeze, Dense, unsqueeze},
                          {&ops::unsqueeze, Nested, unsqueeze},
                          {&ops::expand, Dense, expand},
                          {&ops::expand, Dense, expand},
                          {&ops::view_dtype, Dense, view_dtype},
                          {&ops::transpose, Dense, transpose},
                          {&ops::transpose, Nested, transpose},
                          {&ops::permute, Dense, permute},
                          {&ops::movedim, Dense, movedim},
                          {&ops::narrow, Dense, narrow},
                          {&ops::narrow, Nested, narrow},
                          {&ops::narrow_copy, Dense, narrow_copy},
                          {&ops::select, Dense, select},
                          {&ops::select, Nested, select},
                          {&ops::select, Nested, select},
                          {&ops::select, Nested, select},
                          {&ops::slice, Dense, slice},
                          {&ops::slice, Nested, slice},
                          {&ops::diagonal, Dense, diagonal},
                          {&ops::unfold, Dense, unfold},
                          {&ops::as_strided, Dense, as_strided},
                          {&ops::unbind, Dense, unbind},
                          {&ops::unbind, Nested, unbind},
                          {&ops::split, Dense, split},
                          {&ops::chunk, Dense, chunk},
                          {&ops::item_at, List, item_at},
                          {&ops::is_non_overlapping_and_dense, Dense, no_arguments}};
  for (const Op* op : conformance::views::tensor_ops()) {
    const auto serves = [op](const Move& move) { return move.op == op && move.kind == Dense; };
    if (std::ranges::none_of(moves, serves)) moves.push_back(default_move(*op));
  }
  return moves;
}

}  // namespace stridewise::fuzz
