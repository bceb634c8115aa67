// The `when` of an expected failure. docs/expected-failures.md lists the facts.
#pragma once

#include <functional>

#include "conformance/judge/truth.h"

namespace stridewise::conformance {

// One step of a case that was, or is about to be, run.
struct Situation {
  const Case& test;
  const Truth& truth;
  std::size_t step;
  // What the implementation answered there. Without it, whatever is asked of it holds.
  const Entry* actual = nullptr;
};

using Condition = std::function<bool(const Situation&)>;

// `ops` are those whose arguments it may name; all, if empty. Throws `Malformed`.
Condition parse_condition(std::string_view text, const std::vector<const Op*>& ops);

}  // namespace stridewise::conformance
