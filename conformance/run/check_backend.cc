#include "conformance/run/check_backend.h"

#include <chrono>
#include <nlohmann/json.hpp>

#include "conformance/results/render.h"
#include "conformance/results/results.h"
#include "conformance/results/tally.h"
#include "conformance/run/runner.h"

namespace stridewise::conformance {

OpReport report_of(const Json& results) {
  const Standing standing = standing_of(results);
  return {.failed = standing == Standing::Failed || !results.at("findings").empty() ||
                    !results.at("run").at("early_end").is_null(),
          .compared = standing != Standing::Inconclusive,
          .text = to_text(results)};
}

OpReport check_backend(std::shared_ptr<Backend> backend, const Op& op,
                       const CheckOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  ExpectedFailures expected;
  if (!options.expected.empty()) expected.load(options.expected);
  std::erase_if(expected.passed, [&](const auto& passed) { return passed.first != op.name; });
  const std::unique_ptr<Target> target = make_target(std::move(backend));
  Examination examination(*target, Aspects::all(), std::move(expected));

  Tally tally(examination.expected());
  std::optional<EarlyEnd> early_end;
  if (examination.claims().ops.contains(op.name)) {
    CaseSource source = filtered(suite_source(), [&](const Case& test) {
      return test.steps[step_under_test(test)].op == &op;
    });
    if (options.quick) source = quick_sample(source, examination.claims(), kQuickCases / 20);
    early_end = run_cases(examination, source, {.jobs = options.jobs},
                          [&](const Outcome& outcome) { tally.add(outcome); });
  }
  const Json results = tally.results(
      {.claims = examination.claims(),
       .selection = fmt::format("op={}", op.name),
       .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
       .early_end = early_end ? early_end->reason : ""});
  OpReport report = report_of(results);
  if (tally.cases() == 0 && !report.failed) report.text = "not claimed";
  return report;
}

}  // namespace stridewise::conformance
