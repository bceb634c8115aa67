// A move draws a valid call of one op on a tensor that the program has.
#pragma once

#include <functional>

#include "fuzz/draws.h"

namespace stridewise::fuzz {

// What a move needs to know of a tensor of any layout.
struct Subject {
  enum class Kind : std::uint8_t { Dense, Nested, List };

  Subject(std::string its_name, const Value& its_value);

  int64_t rank() const { return std::ssize(sizes); }

  std::string name;
  const Value& value;
  Kind kind = Kind::Dense;
  DType dtype = DType::Float32;
  // Of a nested tensor, the batch, then the least and the greatest over its components. Of a list,
  // its length.
  Dims sizes;
  Dims longest;
};

// All the operands of the call; nothing if the op has no valid call on that subject.
using Operands = std::optional<std::vector<Operand>>;

struct Move {
  const Op* op;
  Subject::Kind kind;
  std::function<Operands(Draft&, const Subject&)> draw;
};

// For a dense view, with the arguments that the suite draws. An op with no move of its own gets it.
Move default_move(const Op& op);

std::vector<Move> view_moves();
std::vector<Move> copy_moves();
std::vector<Move> nested_moves();

// The operands of a call on `subject`.
template <class... Rest>
Operands on(const Subject& subject, Rest&&... rest) {
  return std::vector<Operand>{subject.name, Operand(std::forward<Rest>(rest))...};
}

// A second tensor for a call on `subject`: one that the program has, another view of the subject's
// storage, or a new input.
std::string draw_partner(Draft& draft, const Subject& subject, DType dtype, const Dims& sizes,
                         Overlap overlap = Overlap::Sometimes);
// An `out` for a result of those sizes, at times one that must be resized.
std::string draw_out(Draft& draft, const Subject& subject, DType dtype, const Dims& sizes);

// Changes one operand, which most often breaks one rule and at times finds an odd valid call.
void break_one_operand(Draft& draft, const Subject& subject, Step& step);

}  // namespace stridewise::fuzz
