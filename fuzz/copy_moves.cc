// Calls that move data, on dense and nested tensors.
#include <algorithm>

#include "fuzz/moves.h"
#include "spec/ops.h"

namespace stridewise::fuzz {
namespace {

// Nested tensors have no channels-last formats.
Operand format_for(Draft& draft, const Subject& self, bool may_preserve = true) {
  return draw_format(draft.rng(), self.kind == Subject::Kind::Dense ? self.rank() : 0,
                     may_preserve);
}

DType mostly_same_dtype(Draft& draft, const Subject& self) {
  return draft.rng().one_in(3) ? draw_dtype(draft) : self.dtype;
}

Operand dtype_operand(const Subject& self, DType dtype) {
  return dtype == self.dtype ? Operand() : dtype;
}

Operands contiguity(Draft& draft, const Subject& self) {
  return on(self, format_for(draft, self, /*may_preserve=*/false));
}

Operands clone(Draft& draft, const Subject& self) { return on(self, format_for(draft, self)); }

Operands to(Draft& draft, const Subject& self) {
  const Operand dtype = draft.rng().one_in(3) ? Operand() : draw_dtype(draft);
  const Operand format = format_for(draft, self);
  return on(self, dtype, format, draft.rng().one_in(4) ? Operand(true) : Operand());
}

Operands flip(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  Dims dims = conformance::random_order(rng, self.rank());
  dims.resize(self.rank() - draw_up_to(rng, self.rank() - rng.pick({0, 1, 1, 1})));
  for (int64_t& dim : dims) dim = spell(rng, dim, self.rank());
  return on(self, dims);
}

Operands cat(Draft& draft, const Subject& self) {
  if (self.rank() == 0) return std::nullopt;
  Rng& rng = draft.rng();
  const int64_t dim = rng.below(self.rank());
  std::vector<std::string> names{self.name};
  for (int64_t left = rng.pick({0, 1, 1, 1, 2, 3}); left > 0; --left) {
    Dims sizes = self.sizes;
    if (rng.one_in(2)) sizes[dim] = rng.below(4);
    if (rng.one_in(16)) sizes = {0};
    const DType dtype = rng.one_in(2) ? self.dtype : mostly_same_dtype(draft, self);
    names.push_back(draw_partner(draft, self, dtype, sizes));
  }
  // Long lists are often copied a batch at a time.
  if (numel(self.sizes) <= 2 && rng.one_in(8)) {
    for (int64_t left = rng.pick({16, 32, 64, 64}); left > 0; --left)
      names.push_back(rng.pick(names));
  }
  rng.shuffle(names);
  return std::vector<Operand>{names, spell(rng, dim, self.rank())};
}

Operands neg(Draft& draft, const Subject& self) {
  if (self.dtype == DType::Bool) return std::nullopt;
  if (!draft.rng().one_in(3)) return on(self);
  return on(self, draw_out(draft, self, self.dtype, self.sizes));
}

Operands add(Draft& draft, const Subject& self) {
  Rng& rng = draft.rng();
  Dims sizes = self.sizes;
  if (rng.one_in(3)) {
    if (rng.one_in(2) && self.rank() < kMaxRank) sizes.insert(sizes.begin(), 1);
    for (int64_t& size : sizes) size = size == 1 && sizes.size() < 6 ? rng.between(1, 3) : size;
  }
  const DType dtype = mostly_same_dtype(draft, self);
  const std::string other = draw_partner(draft, self, dtype, draw_broadcastable(rng, sizes));
  if (!rng.one_in(3)) return on(self, other);
  const DType out = std::max({self.dtype, dtype, mostly_same_dtype(draft, self)});
  return on(self, other, draw_out(draft, self, out, sizes));
}

Operands copy(Draft& draft, const Subject& self) {
  const DType dtype = mostly_same_dtype(draft, self);
  return on(self, draw_partner(draft, self, dtype, draw_broadcastable(draft.rng(), self.sizes)));
}

Operands fill(Draft& draft, const Subject& self) {
  return on(self, draw_fill_value(draft.rng(), self.dtype));
}

Dims resized(Draft& draft, const Subject& self) {
  return draft.rng().one_in(4) ? self.sizes : draw_sizes(draft.rng(), draft.scale());
}

Operands resize(Draft& draft, const Subject& self) {
  const Dims sizes = resized(draft, self);
  return on(self, sizes, draw_format(draft.rng(), std::ssize(sizes), /*may_preserve=*/false));
}

Operands resize_as(Draft& draft, const Subject& self) {
  const Dims sizes = resized(draft, self);
  const std::string model = draw_partner(draft, self, mostly_same_dtype(draft, self), sizes);
  return on(self, model, draw_format(draft.rng(), std::ssize(sizes)));
}

Operands empty_strided(Draft& draft, const Subject& /*self*/) {
  const Layout layout =
      conformance::random_layout(draft.rng(), draw_sizes(draft.rng(), draft.scale()));
  return std::vector<Operand>{layout.sizes, layout.strides, draw_dtype(draft)};
}

Operands like(Draft& draft, const Subject& self) {
  const DType dtype = mostly_same_dtype(draft, self);
  return on(self, dtype_operand(self, dtype), format_for(draft, self));
}

Operands full_like(Draft& draft, const Subject& self) {
  const DType dtype = mostly_same_dtype(draft, self);
  const Scalar value = draw_fill_value(draft.rng(), dtype);
  return on(self, value, dtype_operand(self, dtype), format_for(draft, self));
}

Operands with_random_fill(Draft& draft, const Subject& self, DType dtype, Operands leading) {
  Rng& rng = draft.rng();
  // Few seeds, so that one comes twice in a program.
  const int64_t seed = rng.one_in(3) ? static_cast<int64_t>(rng.bits()) : rng.below(3);
  const bool twister = draft.claims().generators.contains(Generator::Mt19937) && rng.one_in(2);
  leading->insert(leading->end(), {seed, twister ? Operand(Generator::Mt19937) : Operand(),
                                   dtype_operand(self, dtype), format_for(draft, self)});
  return leading;
}

Operands rand_like(Draft& draft, const Subject& self) {
  DType dtype = mostly_same_dtype(draft, self);
  if (dtype < DType::Float16) dtype = draw_dtype(draft);
  if (dtype < DType::Float16) return std::nullopt;
  return with_random_fill(draft, self, dtype, on(self));
}

Operands randint_like(Draft& draft, const Subject& self) {
  const DType dtype = mostly_same_dtype(draft, self);
  if (is_complex(dtype)) return std::nullopt;
  // The bits of the greatest whole numbers that each dtype holds without gaps.
  constexpr std::array kBits{1, 8, 7, 15, 31, 62, 11, 8, 24, 53};
  Rng& rng = draft.rng();
  const int64_t limit = int64_t{1} << draw_up_to(rng, kBits[static_cast<std::size_t>(dtype)]);
  const int64_t high = 1 + draw_up_to(rng, limit - 1);
  const bool negative = dtype > DType::UInt8 && rng.one_in(2);
  const int64_t low = negative ? -draw_up_to(rng, limit) : draw_up_to(rng, high - 1);
  return with_random_fill(draft, self, dtype, on(self, low, high));
}

}  // namespace

std::vector<Move> copy_moves() {
  using enum Subject::Kind;
  // Writes stand twice: they are what shows a wrong alias.
  std::vector<Move> moves{{&ops::flip, Dense, flip},
                          {&ops::cat, Dense, cat},
                          {&ops::to, Dense, to},
                          {&ops::neg, Dense, neg},
                          {&ops::add, Dense, add},
                          {&ops::copy_, Dense, copy},
                          {&ops::copy_, Dense, copy},
                          {&ops::fill_, Dense, fill},
                          {&ops::resize_, Dense, resize},
                          {&ops::resize_as_, Dense, resize_as},
                          {&ops::empty_strided, Dense, empty_strided}};
  for (const Subject::Kind kind : {Dense, Nested}) {
    moves.insert(moves.end(), {{&ops::is_contiguous, kind, contiguity},
                               {&ops::contiguous, kind, contiguity},
                               {&ops::clone, kind, clone},
                               {&ops::to, kind, to},
                               {&ops::fill_, kind, fill},
                               {&ops::empty_like, kind, like},
                               {&ops::zeros_like, kind, like},
                               {&ops::ones_like, kind, like},
                               {&ops::full_like, kind, full_like},
                               {&ops::rand_like, kind, rand_like},
                               {&ops::randn_like, kind, rand_like},
                               {&ops::randint_like, kind, randint_like}});
  }
  return moves;
}

}  // namespace stridewise::fuzz
