// All that became of one case.
#pragma once

#include "conformance/expected/expected.h"
#include "conformance/judge/judge.h"

namespace stridewise::conformance {

enum class Verdict : std::uint8_t {
  Passed,
  Wrong,
  Crashed,
  TimedOut,
  AdapterError,
  Unsupported,  // Outside the claims, declined, or a refused extension.
  Expected,     // Every fault is on a list.
  NotJudged,    // The spec leaves it open, or the case was held back.
};

constexpr bool is_finding(Verdict verdict) {
  return verdict >= Verdict::Wrong && verdict <= Verdict::AdapterError;
}

struct Outcome {
  Case test;  // As it was sent: fitted to the claims.
  Truth truth;
  Answer answer;
  Judgement judgement;
  bool sent = false;

  Verdict verdict = Verdict::NotJudged;
  // Of a finding, the first fault that nothing excuses; of an expected failure, the first.
  std::optional<Fault> fault;
  // The entries that excused a fault, each with that fault.
  std::vector<std::pair<const ExpectedFailure*, Fault>> excuses;
  // The entries that cover a step in which nothing went wrong.
  std::vector<const ExpectedFailure*> unneeded;
};

// Sets the verdict, and what follows it, from the judgement.
void settle(Outcome& outcome, const ExpectedFailures& expected);

// Findings with equal keys are one group: they probably have one cause.
struct FindingKey {
  std::string_view rule;
  std::string_view op;
  FaultKind kind;

  auto operator<=>(const FindingKey&) const = default;
};
FindingKey key_of(const Fault& fault);

}  // namespace stridewise::conformance

template <>
inline constexpr std::array stridewise::kEnumNames<stridewise::conformance::Verdict>{
    "passed",        "wrong",       "crashed",  "timed_out",
    "adapter_error", "unsupported", "expected", "not_judged"};
