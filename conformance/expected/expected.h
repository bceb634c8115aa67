// Lists of the failures that an implementation is known to have.
#pragma once

#include <filesystem>
#include <map>

#include "conformance/expected/condition.h"
#include "conformance/judge/fault.h"

namespace stridewise::conformance {

inline constexpr int kListFormat = 1;

struct ExpectedFailure {
  std::string name;
  std::vector<const Rule*> rules;  // Any, if empty.
  std::vector<const Op*> ops;      // Any, if empty.
  std::vector<FaultKind> kinds;
  std::vector<std::string> when;
  std::vector<Condition> conditions;  // `when`, parsed.
  std::string cause;
  bool by_design = false;
  bool isolate = false;
  bool fuzz_only = false;
  std::string report;
  std::string versions;
  std::vector<std::string> platforms;
  std::string reproducer;
  std::filesystem::path file;
  int64_t line = 0;
  bool included = false;  // From another implementation's list, so it is never stale.

  // Whether the step is one in which this failure could show.
  bool covers(const Situation& situation) const;
  // The first such step before `end`.
  std::optional<std::size_t> first_covered_step(const Case& test, const Truth& truth,
                                                std::size_t end = SIZE_MAX) const;
  bool excuses(const Fault& fault, const Case& test, const Truth& truth,
               const Answer& answer) const;
  // Whether it is listed for this version of the implementation, and for this platform.
  bool applies_to(std::string_view version) const;
};

struct ExpectedFailures {
  std::vector<ExpectedFailure> entries;
  // What `--update-expected` recorded: the suite's version, and by op the cases that were
  // supported.
  std::optional<int64_t> suite;
  std::map<std::string, int64_t, std::less<>> passed;

  // Adds a TOML file, or those of a folder. Throws `Malformed`, with the file and line.
  void load(const std::filesystem::path& path);
  // The first entry that excuses the fault, if any does.
  const ExpectedFailure* excuse_for(const Fault& fault, const Case& test, const Truth& truth,
                                    const Answer& answer) const;
  // Drops the entries for other versions and platforms.
  void keep_applicable(std::string_view version);
};

}  // namespace stridewise::conformance
