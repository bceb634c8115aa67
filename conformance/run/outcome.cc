#include "conformance/run/outcome.h"

#include <algorithm>

namespace stridewise::conformance {
namespace {

Verdict verdict_of(FaultKind kind) {
  if (kind == FaultKind::Crashed) return Verdict::Crashed;
  if (kind == FaultKind::TimedOut) return Verdict::TimedOut;
  return kind == FaultKind::AdapterError ? Verdict::AdapterError : Verdict::Wrong;
}

Verdict verdict_without_faults(const Outcome& outcome) {
  const Judgement& judgement = outcome.judgement;
  if (judgement.end == Judgement::End::Unsupported) return Verdict::Unsupported;
  const bool reached_the_point = judgement.end == Judgement::End::Complete ||
                                 judgement.steps_judged > step_under_test(outcome.test);
  return reached_the_point && !judgement.compared.empty() ? Verdict::Passed : Verdict::NotJudged;
}

}  // namespace

void settle(Outcome& outcome, const ExpectedFailures& expected) {
  const Judgement& judgement = outcome.judgement;
  outcome.fault.reset();
  outcome.excuses.clear();
  outcome.unneeded.clear();
  for (const Fault& fault : judgement.faults) {
    const ExpectedFailure* excuse =
        expected.excuse_for(fault, outcome.test, outcome.truth, outcome.answer);
    if (excuse == nullptr) {
      outcome.verdict = verdict_of(fault.kind);
      outcome.fault = fault;
      return;
    }
    outcome.excuses.emplace_back(excuse, fault);
  }
  if (!judgement.faults.empty()) {
    outcome.verdict = Verdict::Expected;
    outcome.fault = judgement.faults.front();
    return;
  }
  outcome.verdict = verdict_without_faults(outcome);
  if (outcome.verdict != Verdict::Passed) return;
  for (const ExpectedFailure& entry : expected.entries) {
    const auto was_compared = [&](FaultKind kind) {
      const Aspect aspect = aspect_of(kind).value_or(Aspect::Shape);
      return judgement.compared.contains(kind == FaultKind::Refused ? Aspect::Shape : aspect);
    };
    if (!entry.isolate && !entry.fuzz_only && !entry.included &&
        entry.first_covered_step(outcome.test, outcome.truth, judgement.steps_judged) &&
        std::ranges::any_of(entry.kinds, was_compared)) {
      outcome.unneeded.push_back(&entry);
    }
  }
}

FindingKey key_of(const Fault& fault) {
  return {.rule = fault.rule == nullptr ? "" : fault.rule->id,
          .op = fault.op == nullptr ? "" : fault.op->name,
          .kind = fault.kind};
}

}  // namespace stridewise::conformance
