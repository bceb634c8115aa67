#include "cli/target_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <thread>

#include "cli/built_in.h"
#include "cli/commands.h"
#include "cli/python.h"
#include "conformance/files.h"
#include "conformance/results/render.h"
#include "conformance/results/results.h"
#include "conformance/text.h"

namespace stridewise::cli {
namespace {

using namespace conformance;

enum class Sort : std::uint8_t { BuiltIn, Shipped, PythonFile, Command };

Sort sort_of(const std::vector<std::string>& words) {
  const std::string& first = words.front();
  if (words.size() == 1 && std::ranges::count(built_in_names(), first) > 0) return Sort::BuiltIn;
  if (std::ranges::count(shipped_adapter_names(), first) > 0) return Sort::Shipped;
  return first.ends_with(".py") ? Sort::PythonFile : Sort::Command;
}

std::vector<std::string> device_words(const TargetOptions& options) {
  std::vector<std::string> words;
  if (options.device) words = {"--device", *options.device};
  if (options.device_module) words.insert(words.end(), {"--device-module", *options.device_module});
  return words;
}

void append(std::vector<std::string>& words, std::span<const std::string> more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace

ExitCode exit_code_of(Standing standing) {
  if (standing == Standing::Clean) return kSuccess;
  return standing == Standing::Failed ? kFinding : kCouldNotRun;
}

void ReportOptions::declare(Command& command) {
  command.option("--json", json, "Write the results").value_name("FILE");
  command.option("--junit", junit, "Write JUnit XML, one test for each op").value_name("FILE");
  command.option("--markdown", markdown, "Write a summary for a CI page").value_name("FILE");
  command.flag("--all-findings", all_findings, "Print every finding in full, not the first 30");
}

void ReportOptions::check_paths() const {
  for (const auto& path : {json, junit, markdown}) {
    if (path && !std::filesystem::is_fifo(*path)) const AtomicFile trial(*path);
  }
}

ExitCode ReportOptions::deliver(const Json& results) const {
  std::cout << (all_findings ? to_text(results, SIZE_MAX) : to_text(results)) << std::flush;
  if (json) save_results(*json, results);
  if (junit) write_file(*junit, to_junit(results));
  if (markdown) write_file(*markdown, to_markdown(results));
  return exit_code_of(standing_of(results));
}

bool names_shipped_list(const std::string& list) {
  // A folder of that name is more likely the library's source than a list.
  return std::ranges::count(shipped_adapter_names(), list) > 0 &&
         std::filesystem::exists(shipped_expected_failures(list)) &&
         !std::filesystem::is_regular_file(list);
}

void JudgingOptions::load_lists(ExpectedFailures& failures) const {
  for (const std::string& list : lists) {
    failures.load(names_shipped_list(list) ? shipped_expected_failures(list)
                                           : std::filesystem::path(list));
  }
}

void JudgingOptions::declare(Command& command) {
  command.option("--aspects", aspect_names, "Compare only these, besides dtype and sizes")
      .comma_separated()
      .one_of({kEnumNames<Aspect>.begin(), kEnumNames<Aspect>.end()});
  command
      .option("--expected", lists,
              "A list of expected failures, a folder of them, or a shipped adapter's name")
      .value_name("PATH");
}

Aspects JudgingOptions::aspects() const {
  Aspects chosen = aspect_names.empty() ? Aspects::all() : Aspects();
  for (const std::string& name : aspect_names) chosen.insert(*enum_named<Aspect>(name));
  return chosen;
}

void TargetOptions::declare(Command& command) {
  jobs = std::max(1U, std::thread::hardware_concurrency());
  command
      .option("target", words,
              "A built-in implementation, a shipped adapter, an adapter's Python file, or after -- "
              "the command of any adapter")
      .required();
  command.option("--device", device, "The PyTorch device, such as cuda or mps");
  command.option("--device-module", device_module, "The module that registers that device");
  judging.declare(command);
  command.flag("--no-expected", no_expected, "Ignore the list that ships with the adapter");
  command.option("-j,--jobs", jobs, "Threads, or copies of an adapter; the cores by default")
      .positive();
  command.flag("--fail-fast", fail_fast, "Stop at the first finding");
  command.option("--timeout", adapter.timeout, "For an adapter to answer one case; 30 by default")
      .positive()
      .value_name("SECONDS");
  command.option("--start-timeout", adapter.start_timeout, "For it to greet; 120 by default")
      .positive()
      .value_name("SECONDS");
  command.flag("--show-stderr", adapter.show_stderr, "Pass on the adapter's standard error");
  report.declare(command);
}

std::unique_ptr<Target> TargetOptions::open() const {
  const Sort sort = sort_of(words);
  if (sort == Sort::BuiltIn) {
    if (!device_words(*this).empty()) throw std::invalid_argument("--device is for adapters");
    return make_target(make_built_in(words.front()));
  }
  std::string module = "adapters." + words.front();
  std::ranges::replace(module, '-', '_');
  // Any adapter may be written with the kit, so each gets the environment that finds it.
  const std::vector<std::string> python = python_command(sort == Sort::Shipped ? module : "kit");
  AdapterOptions options = adapter;
  if (sort != Sort::Command) options.command = python;
  append(options.command, std::span(words).subspan(sort == Sort::Shipped ? 1 : 0));
  append(options.command, device_words(*this));
  try {
    return make_target(std::move(options));
  } catch (const std::system_error& error) {
    if (sort != Sort::Command || words.size() > 1) throw;
    throw std::runtime_error(fmt::format("{}; the names that are known are {}, {}", error.what(),
                                         fmt::join(built_in_names(), ", "),
                                         fmt::join(shipped_adapter_names(), ", ")));
  }
}

ExpectedFailures TargetOptions::expected() const {
  ExpectedFailures failures;
  if (sort_of(words) == Sort::Shipped && !no_expected) {
    const std::filesystem::path shipped = shipped_expected_failures(words.front());
    if (std::filesystem::exists(shipped)) failures.load(shipped);
  }
  judging.load_lists(failures);
  return failures;
}

std::string TargetOptions::command_line(const std::string& subcommand,
                                        std::vector<std::string> more) const {
  const bool is_name = words.size() == 1 && sort_of(words) != Sort::Command;
  std::vector<std::string> line{invoked_as, subcommand};
  if (is_name) line.push_back(words.front());
  append(line, device_words(*this));
  if (!judging.aspect_names.empty()) {
    line.insert(line.end(), {"--aspects", fmt::format("{}", fmt::join(judging.aspect_names, ","))});
  }
  for (const std::string& list : judging.lists) line.insert(line.end(), {"--expected", list});
  if (no_expected) line.emplace_back("--no-expected");
  if (adapter.timeout != AdapterOptions{}.timeout) {
    line.insert(line.end(), {"--timeout", fmt::format("{}", adapter.timeout)});
  }
  append(line, more);
  if (!is_name) {
    line.emplace_back("--");
    append(line, words);
  }
  return shell_quoted(line);
}

}  // namespace stridewise::cli
