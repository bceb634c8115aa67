#include "fuzz/fuzz_backend.h"

#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "conformance/results/tally.h"
#include "fuzz/campaign.h"
#include "fuzz/corpus.h"

namespace stridewise::fuzz {

using namespace conformance;

OpReport fuzz_backend(std::shared_ptr<Backend> backend, std::uint64_t seed,
                      const FuzzOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  ExpectedFailures expected;
  if (!options.expected.empty()) expected.load(options.expected);
  const std::unique_ptr<Target> target = make_target(std::move(backend));
  Examination examination(*target, Aspects::all(), std::move(expected));

  Tally tally(examination.expected());
  const auto keep = [&](const Outcome& finding) {
    if (!options.corpus.empty()) save_to_corpus(options.corpus, finding);
  };
  const std::optional<EarlyEnd> early_end = run_campaign(
      examination,
      {.seed = seed,
       .programs = options.programs,
       .jobs = options.jobs,
       .corpus = load_corpus(options.corpus)},
      {.outcome = [&](const Outcome& outcome) { tally.add(outcome); }, .new_finding = keep});
  Json results = tally.results(
      {.claims = examination.claims(),
       .selection = fmt::format("fuzz --seed {}", seed),
       .of_the_suite = false,
       .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
       .early_end = early_end ? early_end->reason : ""});
  results["stale"] = Json::array();  // Only the suite can show that.
  OpReport report = report_of(results);
  report.failed |= !report.compared;
  report.text += fmt::format("The seed was {}.\n", seed);
  return report;
}

}  // namespace stridewise::fuzz
