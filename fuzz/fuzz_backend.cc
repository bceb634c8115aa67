#include "fuzz/fuzz_backend.h"

#include <fmt/core.h>

#include "conformance/run/backend_run.h"
#include "fuzz/campaign.h"
#include "fuzz/corpus.h"

namespace stridewise::fuzz {

using namespace conformance;

OpReport fuzz_backend(std::shared_ptr<Backend> backend, std::uint64_t seed,
                      const FuzzOptions& options) {
  ExpectedFailures expected;
  if (!options.expected.empty()) expected.load(options.expected);
  BackendRun run(std::move(backend), std::move(expected));

  const auto keep = [&](const Outcome& finding) {
    if (!options.corpus.empty()) save_to_corpus(options.corpus, finding);
  };
  const std::optional<EarlyEnd> early_end = run_campaign(
      run.examination(),
      {.seed = seed,
       .programs = options.programs,
       .jobs = options.jobs,
       .corpus = load_corpus(options.corpus)},
      {.outcome = [&](const Outcome& outcome) { run.tally().add(outcome); }, .new_finding = keep});
  OpReport report = run.report({.selection = fmt::format("fuzz --seed {}", seed),
                                .of_the_suite = false,
                                .shows_stale = false,
                                .early_end = early_end});
  report.failed |= !report.compared;
  report.text += fmt::format("The seed was {}.\n", seed);
  return report;
}

}  // namespace stridewise::fuzz
