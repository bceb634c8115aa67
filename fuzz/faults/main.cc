// Prints the mutation score as Markdown. Exits with 1 if a fault survives that should not.
#include <CLI/CLI.hpp>

#include "conformance/notation.h"
#include "fuzz/faults/score.h"
#include "optimized/cpu/threads.h"

namespace stridewise::faults {
namespace {

struct Options {
  std::vector<std::string> names;
  std::vector<std::uint64_t> seeds{1};
  double seconds = 10;
  bool no_suite = false;
  bool no_fuzzer = false;
  bool cases = false;
};

std::vector<Fault> chosen_faults(const std::vector<std::string>& names) {
  if (names.empty()) return all_faults();
  std::vector<Fault> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(all_faults(), name, &Fault::name);
    if (found == all_faults().end()) throw std::invalid_argument("no fault is named " + name);
    chosen.push_back(*found);
  }
  return chosen;
}

// What the fuzzer caught from one seed.
struct Catches {
  std::vector<double> seconds, steps, elements;

  void add(const Catch& caught) {
    seconds.push_back(caught.seconds);
    steps.push_back(std::ssize(caught.shrunk.steps));
    elements.push_back(count_elements(caught.shrunk));
  }
};

// The cells of the slowest seed.
std::string fuzz_cells(const Fault& fault, const Options& options, std::vector<Catches>& by_seed) {
  std::optional<Catch> slowest;
  bool survived = false;
  for (std::size_t i = 0; i < by_seed.size(); ++i) {
    const auto caught = fuzz_until_caught(fault, options.seeds[i], {.seconds = options.seconds});
    survived |= !caught;
    if (!caught) continue;
    by_seed[i].add(*caught);
    if (!slowest || caught->seconds > slowest->seconds) slowest = caught;
  }
  if (survived) return "**survives** | |";
  if (!slowest) return "| |";
  const Catch& shown = *slowest;
  return fmt::format("{:.2f} | {} | {}{}", shown.seconds, shown.shrunk.steps.size(),
                     count_elements(shown.shrunk),
                     options.cases ? fmt::format(" `{}`", to_notation(shown.shrunk)) : "");
}

bool print_score(const Options& options) {
  const std::vector<Fault> faults = chosen_faults(options.names);
  std::vector<std::optional<std::string>> ids;
  if (!options.no_suite) ids = first_failing_cases(faults, conformance::suite_source());
  std::vector<Catches> by_seed(options.no_fuzzer ? 0 : options.seeds.size());

  fmt::print(
      "| fault | kind | what it does | one call | suite | fuzzer, s | steps | elements "
      "|\n|---|---|---|---|---|--:|--:|--:|\n");
  std::array<int, 2> planted{}, caught{};  // By whether one call can show the fault.
  for (std::size_t i = 0; i < faults.size(); ++i) {
    const Fault& fault = faults[i];
    std::string suite;
    if (!options.no_suite) {
      ++planted[fault.one_call];
      caught[fault.one_call] += ids[i].has_value();
      suite =
          !ids[i] ? (fault.one_call ? "**survives**" : "no") : (options.cases ? *ids[i] : "yes");
    }
    fmt::print("| {} | {} | {} | {} | {} | {} |\n", fault.name, name_of(fault.kind), fault.sentence,
               fault.one_call ? "yes" : "no", suite, fuzz_cells(fault, options, by_seed));
    std::fflush(stdout);
  }

  bool all_caught = caught[true] == planted[true];
  fmt::print("\n");
  if (!options.no_suite) {
    fmt::print("- Suite: {} of {} that one call can show, and {} of {} others.\n", caught[true],
               planted[true], caught[false], planted[false]);
  }
  for (std::size_t i = 0; i < by_seed.size(); ++i) {
    const auto& [seconds, steps, elements] = by_seed[i];
    all_caught &= seconds.size() == faults.size();
    fmt::print("- Fuzzer, seed {}: {} of {}.", options.seeds[i], seconds.size(), faults.size());
    if (!seconds.empty()) {
      fmt::print(" Slowest {:.2f} s. Medians: {:.2f} s, {} steps, {} elements.",
                 std::ranges::max(seconds), median(seconds), median(steps), median(elements));
    }
    fmt::print("\n");
  }
  return all_caught;
}

}  // namespace
}  // namespace stridewise::faults

int main(int argc, char** argv) try {
  stridewise::faults::Options options;
  CLI::App app("Runs the default suite and the fuzzer against each planted fault.");
  app.add_option("faults", options.names, "Only the faults of these names");
  app.add_option("--seeds", options.seeds, "The fuzzer's seeds; the table shows the slowest")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->capture_default_str();
  app.add_option("--seconds", options.seconds, "Processor time for one fault and seed")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_flag("--no-fuzzer", options.no_fuzzer, "Only the suite")
      ->excludes(app.add_flag("--no-suite", options.no_suite, "Only the fuzzer"));
  app.add_flag("--cases", options.cases, "Show the cases that caught each fault");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  stridewise::optimized::cpu::set_num_threads(1);
  return stridewise::faults::print_score(options) ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
