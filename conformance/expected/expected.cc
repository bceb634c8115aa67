#include "conformance/expected/expected.h"

#include <algorithm>

#include "conformance/expected/versions.h"

namespace stridewise::conformance {
namespace {

template <class T>
bool allows(const std::vector<T>& listed, T item) {
  return listed.empty() || std::ranges::count(listed, item) > 0;
}

}  // namespace

bool ExpectedFailure::covers(const Situation& situation) const {
  const StepTruth& truth = situation.truth.steps[situation.step];
  const auto fired = [&](const Rule* rule) { return truth.fired(*rule); };
  return allows(ops, situation.test.steps[situation.step].op) &&
         (rules.empty() || std::ranges::any_of(rules, fired)) &&
         std::ranges::all_of(conditions, [&](const Condition& holds) { return holds(situation); });
}

std::optional<std::size_t> ExpectedFailure::first_covered_step(const Case& test, const Truth& truth,
                                                               std::size_t end) const {
  for (std::size_t step = 0; step < std::min(end, truth.steps.size()); ++step) {
    if (covers({test, truth, step})) return step;
  }
  return std::nullopt;
}

bool ExpectedFailure::excuses(const Fault& fault, const Case& test, const Truth& truth,
                              const Answer& answer) const {
  if (fault.op == nullptr || !allows(kinds, fault.kind)) return false;
  // A dead process does not say which step it was in.
  if (!aspect_of(fault.kind)) return first_covered_step(test, truth).has_value();
  return allows(rules, fault.rule) && covers({test, truth, fault.step, &answer.steps[fault.step]});
}

bool ExpectedFailure::applies_to(std::string_view version) const {
  return version_satisfies(version, versions) &&
         (platforms.empty() || std::ranges::any_of(platforms, is_this_platform));
}

const ExpectedFailure* ExpectedFailures::excuse_for(const Fault& fault, const Case& test,
                                                    const Truth& truth,
                                                    const Answer& answer) const {
  const auto found = std::ranges::find_if(entries, [&](const ExpectedFailure& entry) {
    return entry.excuses(fault, test, truth, answer);
  });
  return found == entries.end() ? nullptr : &*found;
}

void ExpectedFailures::keep_applicable(std::string_view version) {
  std::erase_if(entries, [&](const ExpectedFailure& entry) { return !entry.applies_to(version); });
}

}  // namespace stridewise::conformance
