#include "conformance/run/examiner.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "conformance/judge/fit.h"

namespace stridewise::conformance {
namespace {

using End = Judgement::End;

constexpr int kCasesRunAlone = 1;
// A group of crashes or time-outs is given up when it has cost both.
constexpr int kCostlyCases = 2;
constexpr double kCostlySeconds = 15;

bool withhold(Outcome& outcome, End end, std::string reason) {
  outcome.judgement = {.end = end, .reason = std::move(reason)};
  outcome.verdict = end == End::Unsupported ? Verdict::Unsupported : Verdict::NotJudged;
  return false;
}

// A dead process does not say which step it was in, so it is put down to the one under test.
Fault fault_of_death(const Outcome& outcome, FaultKind kind, std::string detail) {
  const std::size_t step = step_under_test(outcome.test);
  return {.kind = kind,
          .step = step,
          .op = outcome.test.steps[step].op,
          .rule = outcome.truth.steps[step].rule_for(Aspect::Values),
          .detail = std::move(detail),
          .seen_at = step};
}

// The name to observe, if the case is a chain that can be run whole.
std::optional<std::string> end_of_chain(const Case& test) {
  const auto end = std::find_if_not(test.steps.rbegin(), test.steps.rend(), looks_again);
  if (test.observe || test.steps.rend() - end < 2 || end->name.empty()) return std::nullopt;
  return end->name;
}

// What the run step by step showed stands in for what the whole run does not describe.
void fill_unobserved(Answer& whole, Outcome& stepwise) {
  const Case& test = stepwise.test;
  for (std::size_t i = 0; i < std::min(whole.steps.size(), test.steps.size()); ++i) {
    if (std::holds_alternative<UnobservedEntry>(whole.steps[i]) &&
        test.steps[i].name != test.observe->front()) {
      whole.steps[i] = std::move(stepwise.answer.steps[i]);
    }
  }
}

}  // namespace

bool prepare(Outcome& outcome, const Claims& claims) {
  if (outcome.test.steps.empty()) return withhold(outcome, End::NoEvidence, "it has no steps");
  std::optional<std::string> unclaimed = fit_to_claims(outcome.test, claims);
  if (!unclaimed) {
    outcome.truth = truth_of(outcome.test);
    unclaimed = unclaimed_result(outcome.truth, claims);
  }
  if (unclaimed) return withhold(outcome, End::Unsupported, "it does not claim " + *unclaimed);
  if (outcome.truth.unsupported) {
    return withhold(outcome, End::NoEvidence, *outcome.truth.unsupported);
  }
  for (const StepTruth& step : outcome.truth.steps) {
    if (const auto* beyond = std::get_if<UnsupportedEntry>(&step.entry)) {
      return withhold(outcome, End::NoEvidence, beyond->reason);
    }
    if (const auto* broken = std::get_if<AdapterErrorEntry>(&step.entry)) {
      outcome.verdict = Verdict::AdapterError;
      outcome.fault = {.kind = FaultKind::AdapterError,
                       .detail = "a bug in stridewise: the reference failed: " + broken->message};
      return false;
    }
  }
  if (!drop_unjudged_refusals(outcome.test, outcome.truth, claims)) {
    return withhold(outcome, End::NoEvidence, "the call is invalid, and need not be refused");
  }
  return true;
}

void conclude(Outcome& outcome, Reply reply, const Claims& claims,
              const ExpectedFailures& expected) {
  outcome.sent = true;
  outcome.answer = reply.answer ? std::move(*reply.answer) : Answer{};
  outcome.judgement =
      reply.answer ? judge(outcome.test, outcome.truth, outcome.answer, claims) : Judgement{};
  if (reply.mishap) {
    Fault fault{.kind = reply.mishap->kind, .detail = std::move(reply.mishap->detail)};
    if (reply.answer) {
      fault.detail =
          "not when this case ran alone, so an earlier one may be the cause: " + fault.detail;
    } else if (fault.kind != FaultKind::AdapterError) {
      fault = fault_of_death(outcome, fault.kind, std::move(fault.detail));
    }
    outcome.judgement.faults.push_back(std::move(fault));
  }
  settle(outcome, expected);
}

Examination::Examination(Target& target, Aspects aspects, ExpectedFailures expected)
    : target_(target), claims_(target.claims()), expected_(std::move(expected)) {
  claims_.aspects = claims_.aspects & aspects;
  expected_.keep_applicable(claims_.version);
}

bool Examination::admit_alone(const ExpectedFailure& entry) {
  const std::lock_guard lock(mutex_);
  return runs_isolated_ && run_alone_[&entry]++ < kCasesRunAlone;
}

void Examination::charge(const Outcome& died, double seconds) {
  const Fault& fault = died.judgement.faults.back();
  const ExpectedFailure* excuse = expected_.excuse_for(fault, died.test, died.truth, died.answer);
  const std::lock_guard lock(mutex_);
  Cost& cost = costs_[{key_of(fault), excuse}];
  cost = {fault, cost.cases + 1, cost.seconds + seconds};
}

std::optional<Fault> Examination::too_costly(const Outcome& outcome) {
  const std::lock_guard lock(mutex_);
  for (const auto& [cause, cost] : costs_) {
    const auto& [key, excuse] = cause;
    // A listed death leaves the run green, so it must not switch off what its entry leaves out.
    if (cost.cases >= kCostlyCases && cost.seconds >= kCostlySeconds &&
        key == key_of(fault_of_death(outcome, key.kind, "")) &&
        (excuse == nullptr || excuse->first_covered_step(outcome.test, outcome.truth))) {
      return cost.fault;
    }
  }
  return std::nullopt;
}

Examiner::Examiner(Examination& examination)
    : examination_(examination), session_(examination.target().open()) {}

Outcome Examiner::examine(Case test) {
  submit(std::move(test));
  return next();
}

Outcome Examiner::provoke(Case test) {
  Outcome outcome{.test = std::move(test)};
  if (prepare(outcome, examination_.claims())) {
    session_->send(outcome.test);
    conclude(outcome, session_->receive(/*confirm=*/false), examination_.claims(),
             examination_.expected());
  }
  return outcome;
}

void Examiner::submit(Case test) {
  Outcome outcome{.test = std::move(test)};
  if (prepare(outcome, examination_.claims()) && !hold_back_or_isolate(outcome)) {
    send(std::move(outcome), /*whole=*/false);
  } else {
    ready_.push_back(std::move(outcome));
  }
}

bool Examiner::hold_back_or_isolate(Outcome& outcome) {
  for (const ExpectedFailure& entry : examination_.expected().entries) {
    if (!entry.isolate || !entry.first_covered_step(outcome.test, outcome.truth)) continue;
    if (examination_.admit_alone(entry)) {
      const std::unique_ptr<Session> alone = examination_.target().open();
      alone->send(outcome.test);
      conclude(outcome, alone->receive(/*confirm=*/false), examination_.claims(),
               examination_.expected());
    } else {
      withhold(outcome, End::NoEvidence,
               fmt::format("held back: {} is listed as damaging the process", entry.name));
    }
    return true;
  }
  const std::optional<Fault> costly = examination_.too_costly(outcome);
  if (costly) {
    withhold(outcome, End::NoEvidence,
             fmt::format("held back: other cases of {} under the same rule {}", costly->op->name,
                         costly->kind == FaultKind::Crashed ? "crashed" : "timed out"));
  }
  return costly.has_value();
}

void Examiner::send(Outcome outcome, bool whole) {
  session_->send(sent_.emplace_back(Pending{std::move(outcome), whole}).outcome.test);
}

bool Examiner::crash_is_listed(const Outcome& outcome) const {
  return std::ranges::any_of(examination_.expected().entries, [&](const ExpectedFailure& entry) {
    return std::ranges::any_of(entry.kinds, [](FaultKind kind) { return !aspect_of(kind); }) &&
           entry.first_covered_step(outcome.test, outcome.truth);
  });
}

Outcome Examiner::next() {
  using Clock = std::chrono::steady_clock;
  while (ready_.empty()) {
    const Clock::time_point start = Clock::now();
    Reply reply = session_->receive(/*confirm=*/!crash_is_listed(sent_.front().outcome));
    Outcome outcome = std::move(sent_.front().outcome);
    const bool whole = sent_.front().whole;
    sent_.pop_front();
    const bool died = !reply.answer && reply.mishap->kind != FaultKind::AdapterError;
    if (whole && reply.answer) fill_unobserved(*reply.answer, outcome);
    conclude(outcome, std::move(reply), examination_.claims(), examination_.expected());
    if (died) {
      examination_.charge(outcome, std::chrono::duration<double>(Clock::now() - start).count());
    }
    if (whole && outcome.fault) outcome.fault->detail += " (only when the chain runs whole)";

    const bool may_run_whole = outcome.verdict == Verdict::Passed &&
                               examination_.claims().features.contains(Feature::Observe);
    const auto end = may_run_whole ? end_of_chain(outcome.test) : std::nullopt;
    if (!end) return outcome;
    outcome.test.observe = {*end};
    send(std::move(outcome), /*whole=*/true);
  }
  Outcome outcome = std::move(ready_.front());
  ready_.pop_front();
  return outcome;
}

}  // namespace stridewise::conformance
