#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <random>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/target_options.h"
#include "conformance/run/interrupt.h"
#include "conformance/text.h"
#include "conformance/wire/case_json.h"
#include "fuzz/campaign.h"
#include "fuzz/corpus.h"

namespace stridewise::cli {
namespace {

using namespace conformance;

constexpr double kDefaultSeconds = 10;

struct Settings {
  TargetOptions target;
  std::optional<int64_t> seed;
  std::optional<double> seconds;
  std::optional<int64_t> programs;
  std::optional<std::string> corpus;
  std::string shard;
};

fuzz::Campaign campaign_of(const Settings& settings) {
  if (!settings.shard.empty() && !settings.seed) {
    throw std::invalid_argument("--shard needs --seed, so that the shards divide one run");
  }
  return {
      .seed = static_cast<std::uint64_t>(settings.seed.value_or(std::random_device()())),
      .shard = settings.shard.empty() ? Shard{} : Shard::parse(settings.shard),
      .seconds = settings.programs ? settings.seconds : settings.seconds.value_or(kDefaultSeconds),
      .programs = settings.programs,
      .jobs = settings.target.jobs,
      .fail_fast = settings.target.fail_fast,
      .corpus = settings.corpus ? fuzz::load_corpus(*settings.corpus) : std::vector<Case>()};
}

std::string rerun_command(const Settings& settings, const Case& test) {
  const auto file = fuzz::corpus_file(settings.corpus.value_or(""), test);
  if (settings.corpus && std::filesystem::exists(file)) {
    return settings.target.command_line("check", {"--cases", file.string()});
  }
  return fmt::format("{} | {}", shell_quoted({"printf", "%s", dump_json(to_json(test))}),
                     settings.target.command_line("check", {"--cases", "-"}));
}

ExitCode run_fuzzer(const Settings& settings) {
  const TargetOptions& options = settings.target;
  options.report.check_paths();
  const fuzz::Campaign campaign = campaign_of(settings);
  ExpectedFailures expected = options.expected();
  if (settings.corpus) std::filesystem::create_directories(*settings.corpus);
  catch_interrupts();
  const std::unique_ptr<Target> target = options.open();
  Examination examination(*target, options.judging.aspects(), std::move(expected));
  examination.hold_back_isolated();
  std::cout << fmt::format("Fuzzing with --seed {}\n\n", static_cast<int64_t>(campaign.seed))
            << std::flush;

  Progress progress;
  if (campaign.programs) progress.set_total(*campaign.programs + std::ssize(campaign.corpus));
  Tally tally(examination.expected());
  int64_t calls = 0;
  const auto early_end =
      fuzz::run_campaign(examination, campaign,
                         {.outcome =
                              [&](const Outcome& outcome) {
                                tally.add(outcome);
                                calls += static_cast<int64_t>(outcome.judgement.steps_judged);
                                progress.show(tally.cases(), tally.findings());
                              },
                          .new_finding =
                              [&](const Outcome& finding) {
                                if (settings.corpus)
                                  fuzz::save_to_corpus(*settings.corpus, finding);
                              }});
  progress.clear();

  // An entry's condition is wider than its bug, so passing some random programs does not clear it.
  const Json results = tally.results(
      {.claims = examination.claims(),
       .selection = fmt::format("fuzz --seed {}", static_cast<int64_t>(campaign.seed)),
       .shard = settings.shard,
       .filtered = true,
       .of_the_suite = false,
       .shows_stale = false,
       .seconds = progress.seconds(),
       .early_end = early_end,
       .rerun = [&](const Case& test) { return rerun_command(settings, test); }});
  const ExitCode code = options.report.deliver(results);
  std::cout << fmt::format(
      "{} compared, {} a second\n", counted(calls, "op call"),
      with_commas(std::llround(static_cast<double>(calls) / progress.seconds())));
  return code;
}

}  // namespace

void add_fuzz(Command app) {
  const auto settings = std::make_shared<Settings>();
  Command command = app.subcommand(
      "fuzz", "Run random programs on an implementation, and shrink those that fail",
      {"stridewise fuzz optimized", "stridewise fuzz torch --seconds 60 --corpus corpus",
       "stridewise fuzz --seed 7 --programs 100000 --shard 2/4 --json 2.json -- ./my-adapter"});
  settings->target.declare(command);
  command.option("--seed", settings->seed, "Repeats a run; a random one by default")
      .value_name("N");
  command.option("--seconds", settings->seconds, "Stop after this long; 10 if nothing else ends it")
      .positive()
      .value_name("N");
  command.option("--programs", settings->programs, "Stop after this many")
      .positive()
      .value_name("N");
  command.option("--corpus", settings->corpus, "Replay the cases here first, and add new findings")
      .value_name("FOLDER");
  command.option("--shard", settings->shard, "Take only share I of N of the seed's programs")
      .value_name("I/N");
  command.action([settings] { return run_fuzzer(*settings); });
}

}  // namespace stridewise::cli
