// What a condition can ask about a step.
#pragma once

#include "conformance/expected/condition.h"

namespace stridewise::conformance {

// Enumerators, `true`, `false` and `none` are words.
using Atom = std::variant<int64_t, double, std::string>;

struct FactValue {
  std::vector<Atom> atoms;
  bool is_list = false;
};

// Nothing where the step has no such thing; then no comparison with it holds.
using Fact = std::function<std::optional<FactValue>(const Situation&)>;

// Null if `name` is no fact of any of `ops`.
Fact find_fact(std::string_view name, const std::vector<const Op*>& ops);

// For the message about an unknown one.
std::string fact_names(const std::vector<const Op*>& ops);

bool is_known_word(std::string_view word);

}  // namespace stridewise::conformance
