#include "conformance/run/check_backend.h"

#include <fmt/core.h>

#include "conformance/run/backend_run.h"

namespace stridewise::conformance {

OpReport check_backend(std::shared_ptr<Backend> backend, const Op& op,
                       const CheckOptions& options) {
  ExpectedFailures expected;
  if (!options.expected.empty()) expected.load(options.expected);
  std::erase_if(expected.passed, [&](const auto& passed) { return passed.first != op.name; });
  BackendRun run(std::move(backend), std::move(expected));

  const Claims& claims = run.examination().claims();
  std::optional<EarlyEnd> early_end;
  if (claims.ops.contains(op.name)) {
    CaseSource source = filtered(suite_source(), [&](const Case& test) {
      return test.steps[step_under_test(test)].op == &op;
    });
    if (options.quick) source = quick_sample(source, claims, kQuickCases / 20);
    early_end = run_cases(run.examination(), source, {.jobs = options.jobs},
                          [&](const Outcome& outcome) { run.tally().add(outcome); });
  }
  OpReport report =
      run.report({.selection = fmt::format("op={}{}", op.name, options.quick ? " --quick" : ""),
                  .shows_stale = !options.quick,
                  .early_end = early_end});
  if (run.tally().cases() == 0 && !report.failed) report.text = "not claimed";
  return report;
}

}  // namespace stridewise::conformance
