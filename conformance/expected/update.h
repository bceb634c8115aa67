// Brings a list of expected failures up to date with a run.
#pragma once

#include <set>

#include "conformance/run/outcome.h"
#include "conformance/wire/json.h"

namespace stridewise::conformance {

class ListUpdate {
 public:
  // `expected` is what the outcomes are settled with, `file` among it if that exists.
  ListUpdate(std::filesystem::path file, const ExpectedFailures& expected);

  void add(const Outcome& outcome);
  // False if a finding is of a sort that no entry can excuse.
  bool lists_every_finding() const { return unlistable_ == 0; }

  // Appends an entry for each new group, records what passed, and after a clean run of the whole
  // suite removes the stale entries. All else in the file stays as it was written. Returns what it
  // did, in a line.
  std::string write(const Json& results) const;

 private:
  struct Group {
    std::set<std::string_view> ops;
    int64_t cases = 0;
    // For each fact that may narrow the entry, its values in the failing steps.
    std::map<std::string_view, std::set<std::string>> facts;
    std::string example;
  };
  using Key = std::pair<std::string_view, FaultKind>;  // The rule, or the op if no rule fired.

  std::string entry_text(const Key& key, const Group& group, std::set<std::string>& names) const;

  std::filesystem::path file_;
  const ExpectedFailures& expected_;
  std::map<Key, Group> groups_;
  int64_t unlistable_ = 0;
};

}  // namespace stridewise::conformance
