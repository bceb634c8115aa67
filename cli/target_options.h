// The options that `check` and `fuzz` share: whom to run, how to judge, and where results go.
#pragma once

#include "cli/options.h"
#include "conformance/results/results.h"
#include "conformance/results/tally.h"
#include "conformance/run/examiner.h"

namespace stridewise::cli {

ExitCode exit_code_of(conformance::Standing standing);

struct ReportOptions {
  std::optional<std::string> json;
  std::optional<std::string> junit;
  std::optional<std::string> markdown;
  bool all_findings = false;

  void declare(Command& command);
  // Throws now, rather than after a long run, if a file cannot be written.
  void check_paths() const;
  // Prints the results and writes the files.
  ExitCode deliver(const conformance::Json& results) const;
};

bool names_shipped_list(const std::string& list);

struct JudgingOptions {
  std::vector<std::string> aspect_names;
  std::vector<std::string> lists;

  void declare(Command& command);
  Aspects aspects() const;
  void load_lists(conformance::ExpectedFailures& failures) const;
};

struct TargetOptions {
  std::vector<std::string> words;  // A name, a Python file, or a command.
  std::optional<std::string> device;
  std::optional<std::string> device_module;
  conformance::AdapterOptions adapter;
  JudgingOptions judging;
  bool no_expected = false;
  int64_t jobs = 1;
  bool fail_fast = false;
  ReportOptions report;

  void declare(Command& command);

  // Starts the target. Throws, with the cause, if it cannot run.
  std::unique_ptr<conformance::Target> open() const;
  // The shipped list of a shipped adapter, and those that were asked for.
  conformance::ExpectedFailures expected() const;
  // The command `stridewise SUBCOMMAND` for the same target and judging, with `more` options.
  std::string command_line(const std::string& subcommand, std::vector<std::string> more) const;
};

}  // namespace stridewise::cli
