#include "fuzz/faults/score.h"

#include <algorithm>
#include <ctime>
#include <deque>

#include "conformance/notation.h"
#include "fuzz/campaign.h"
#include "optimized/backend.h"

namespace stridewise::faults {
namespace {

using conformance::Case;
using conformance::Outcome;

struct Subject {
  explicit Subject(std::unique_ptr<Backend> backend)
      : target(conformance::make_target(std::move(backend))) {}

  bool fails(const Case& test) { return is_finding(examiner.examine(test).verdict); }

  std::unique_ptr<conformance::Target> target;
  conformance::Examination examination{*target};
  conformance::Examiner examiner{examination};
};

// An exception from the fault's own code is a mistake in planting it.
void confirm(const Fault& fault, const Outcome& finding) {
  const bool wrong = finding.verdict == conformance::Verdict::Wrong;
  if (wrong && !Subject(optimized::make_backend()).fails(finding.test)) return;
  throw std::runtime_error(
      fmt::format("{}: {}: {}: {}", fault.name,
                  wrong ? "this fails without the fault too" : "the fault itself broke",
                  to_notation(finding.test), finding.fault->detail));
}

bool calls_any(const Case& test, const std::vector<const Op*>& ops) {
  return std::ranges::any_of(
      test.steps, [&](const auto& step) { return std::ranges::count(ops, step.op) > 0; });
}

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace

std::vector<std::optional<std::string>> first_failing_cases(std::span<const Fault> faults,
                                                            const conformance::CaseSource& cases) {
  std::vector<std::optional<std::string>> ids(faults.size());
  std::deque<Subject> subjects;
  for (const Fault& fault : faults) subjects.emplace_back(make_backend(fault));
  cases([&](Case&& test) {
    for (std::size_t i = 0; i < faults.size(); ++i) {
      if (ids[i] || !calls_any(test, faults[i].ops)) continue;
      const Outcome outcome = subjects[i].examiner.examine(test);
      if (!is_finding(outcome.verdict)) continue;
      confirm(faults[i], outcome);
      ids[i] = test.id;
    }
  });
  return ids;
}

std::optional<Catch> fuzz_until_caught(const Fault& fault, std::uint64_t seed,
                                       const Limits& limits) {
  struct OutOfTime : std::exception {};
  Subject subject(make_backend(fault));
  const double start = processor_seconds();
  int64_t programs = 0;
  std::optional<Outcome> finding;
  double seconds = 0;
  const auto observe = [&](const Outcome& outcome) {
    ++programs;
    if (programs % 64 != 0 && !is_finding(outcome.verdict)) return;
    seconds = processor_seconds() - start;
    if (limits.seconds && seconds > *limits.seconds) throw OutOfTime();
    if (is_finding(outcome.verdict)) finding = outcome;
  };
  const auto end = fuzz::run_campaign(
      subject.examination, {.seed = seed, .programs = limits.programs, .fail_fast = true},
      {.outcome = observe});
  if (limits.seconds && seconds > *limits.seconds) return std::nullopt;
  if (end && !end->as_asked) throw std::runtime_error(end->reason);
  if (!finding) return std::nullopt;
  confirm(fault, *finding);
  return Catch{seconds, programs, std::move(finding->test)};
}

int64_t count_elements(const Case& test) {
  int64_t count = 0;
  for (const conformance::Input& input : test.inputs) count += input.layout.numel();
  return count;
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace stridewise::faults
