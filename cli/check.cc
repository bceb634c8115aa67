#include <future>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/selection_options.h"
#include "cli/target_options.h"
#include "conformance/expected/update.h"
#include "conformance/files.h"
#include "conformance/results/results.h"
#include "conformance/run/interrupt.h"
#include "conformance/run/runner.h"

namespace stridewise::cli {
namespace {

using namespace conformance;

struct Settings {
  TargetOptions target;
  SelectionOptions selection;
  std::optional<double> budget;
  std::optional<std::string> verdicts;
  bool update_expected = false;
};

std::string verdict_line(const Outcome& outcome) {
  Json line{{"id", outcome.test.id}, {"verdict", name_of(outcome.verdict)}};
  const std::string& detail = outcome.fault ? outcome.fault->detail : outcome.judgement.reason;
  if (!detail.empty()) line["detail"] = detail;
  return dump_json(line) + '\n';
}

// Counts the cases for the progress bar while the run goes on.
class Census {
 public:
  Census(const CaseSource& source, Progress& progress)
      : counting_(std::async(std::launch::async, [this, source, &progress] {
          progress.set_total(count_cases(filtered(source, [this](const Case& /*test*/) {
            if (over_) throw Interrupted();
            return true;
          })));
        })) {}
  ~Census() { over_ = true; }

 private:
  std::atomic<bool> over_ = false;
  std::future<void> counting_;
};

// The last of the lists, which is made if it is not there.
std::filesystem::path list_to_update(const std::vector<std::string>& lists) {
  if (lists.empty()) throw std::invalid_argument("--update-expected needs --expected FILE");
  if (names_shipped_list(lists.back())) {
    throw std::invalid_argument(
        "a shipped list cannot be updated; give your own --expected after it");
  }
  const AtomicFile trial(lists.back());
  return lists.back();
}

ExitCode update_list(const ListUpdate& update, const Json& results) {
  if (standing_of(results) == Standing::Inconclusive || results.at("run").at("aborted") == true) {
    throw std::runtime_error("the list is unchanged, because the run did not come to a verdict");
  }
  std::cout << update.write(results) << '\n';
  if (update.lists_every_finding()) return kSuccess;
  std::cout
      << "An adapter's own error, or a crash that no case is to blame for, cannot be listed.\n";
  return kFinding;
}

ExitCode check(const Settings& settings) {
  const TargetOptions& options = settings.target;
  const SelectionOptions& selection = settings.selection;
  Progress progress;
  options.report.check_paths();
  std::optional<AtomicFile> verdicts;
  if (settings.verdicts) verdicts.emplace(*settings.verdicts);
  const CaseSource candidates = selection.candidates();
  std::optional<std::filesystem::path> list;
  if (settings.update_expected) list = list_to_update(options.judging.lists);
  TargetOptions existing = options;
  if (list && !std::filesystem::exists(*list)) existing.judging.lists.pop_back();
  ExpectedFailures expected = existing.expected();
  catch_interrupts();
  const std::unique_ptr<Target> target = options.open();
  Examination examination(*target, options.judging.aspects(), std::move(expected));
  if (selection.quick) examination.hold_back_isolated();

  CaseSource source = selection.chosen(candidates, examination.claims());
  if (settings.budget) source = most_telling_first(source, examination.claims());
  std::optional<Census> census;
  if (selection.quick) {
    progress.set_total(kQuickCases);
  } else if (progress.visible() && !settings.budget) {
    census.emplace(source, progress);
  }
  Tally tally(examination.expected());
  std::optional<ListUpdate> update;
  if (list) update.emplace(*list, examination.expected());
  const std::optional<EarlyEnd> early_end =
      run_cases(examination, source, {options.jobs, options.fail_fast, settings.budget},
                [&](const Outcome& outcome) {
                  tally.add(outcome);
                  if (verdicts) verdicts->stream() << verdict_line(outcome);
                  if (update) update->add(outcome);
                  progress.show(tally.cases(), tally.findings());
                });
  progress.clear();
  // An empty shard still has results, or the others could not be merged.
  if (tally.cases() == 0 && !early_end && !selection.shard) {
    throw std::runtime_error("no case is selected");
  }
  if (verdicts) verdicts->commit();

  RunInfo run{
      .claims = examination.claims(), .seconds = progress.seconds(), .early_end = early_end};
  selection.describe(run);
  run.shows_stale &= options.judging.aspect_names.empty();
  run.rerun = [&](const Case& test) {
    std::vector<std::string> words = selection.origin();
    words.insert(words.end(), {"--only", test.id});
    return options.command_line("check", words);
  };
  const Json results = tally.results(run);
  const ExitCode exit_code = options.report.deliver(results);
  return update ? update_list(*update, results) : exit_code;
}

}  // namespace

void add_check(Command app) {
  const auto settings = std::make_shared<Settings>();
  Command command =
      app.subcommand("check", "Run the conformance suite on an implementation",
                     {"stridewise check optimized", "stridewise check torch --device cuda --quick",
                      "stridewise check my_adapter.py --expected failures.toml",
                      "stridewise check --only op=view --json results.json -- ./my-adapter"});
  settings->target.declare(command);
  settings->selection.declare(command);
  command.option("--budget", settings->budget, "Stop after this long; reach every rule first")
      .positive()
      .value_name("SECONDS");
  command.option("--verdicts", settings->verdicts, "Write each case's verdict, as JSON Lines")
      .value_name("FILE");
  command.flag("--update-expected", settings->update_expected,
               "Add the findings, and what passed, to the last --expected file");
  command.action([settings] { return check(*settings); });
}

}  // namespace stridewise::cli
