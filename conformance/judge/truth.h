// What the spec says about a case: the reference's answer, and the rules behind each step.
#pragma once

#include "conformance/answer.h"
#include "conformance/case.h"
#include "spec/rule.h"

namespace stridewise::conformance {

struct StepTruth {
  Entry entry;
  std::vector<Firing> firings;
  // The tensors that the step took, as they were before it, each with its parameter's position.
  std::vector<std::pair<std::size_t, Value>> tensors;

  bool fired(const Rule& rule) const;
  bool is_extension() const;
  // Null if the call is valid.
  const Rule* refusing_rule() const;
  // The rule that refused, or else the last cited rule that decides `aspect`, or else the nearest
  // to that. Null only if no rule fired.
  const Rule* rule_for(Aspect aspect) const;
  // What the cited conventions decide.
  Aspects left_to_conventions() const;
};

struct Truth {
  std::optional<std::string> unsupported;  // Why the reference cannot say.
  std::vector<StepTruth> steps;
  std::vector<std::pair<std::string, Elements>> storages;
  int64_t largest_storage = 0;  // In bytes.
};

// Describes every step, whatever the case's `observe` says.
Truth truth_of(const Case& test);

// The rules that fire in each step, at less cost. Empty if the reference cannot say.
std::vector<std::vector<Firing>> firings_of(const Case& test);

// An unnamed `alias` only looks again at an earlier tensor.
bool looks_again(const Step& step);

// The last step of the op that the id begins with; else the last that does more than look again.
std::size_t step_under_test(const Case& test);

}  // namespace stridewise::conformance
