// Counts outcomes and groups findings, in memory that does not grow with the number of cases.
#pragma once

#include <functional>
#include <map>

#include "conformance/run/runner.h"
#include "conformance/wire/json.h"

namespace stridewise::conformance {

inline constexpr int kResultsFormat = 1;

// What the results say of the run itself.
struct RunInfo {
  Claims claims;
  std::string selection;     // Which cases, as options; empty for the whole default suite.
  std::string shard;         // As "2/4"; empty if it has none.
  bool filtered = false;     // Whole kinds of case may be missing.
  bool of_the_suite = true;  // Its cases are those of the default suite, which `[passed]` counts.
  // False if it may hold the cases that an entry covers, and miss those that need the entry.
  bool shows_stale = true;
  double seconds = 0;
  std::optional<EarlyEnd> early_end;
  // The command that runs a case again.
  std::function<std::string(const Case&)> rerun;
};

class Tally {
 public:
  // `expected` is what the outcomes were settled with.
  explicit Tally(const ExpectedFailures& expected) : expected_(expected) {}

  // Keeps a copy if it is the smallest of its group.
  void add(const Outcome& outcome);

  int64_t cases() const { return cases_; }
  int64_t findings() const { return failed_; }

  // The document that docs/checking.md describes.
  Json results(const RunInfo& run) const;

 private:
  // Passed, failed, expected, and expected by design.
  using AspectCounts = std::array<int64_t, 4>;
  struct Score {
    std::array<int64_t, kEnumNames<Verdict>.size()> verdicts{};
    std::array<AspectCounts, kEnumNames<Aspect>.size()> aspects{};
    int64_t by_design = 0;
    int64_t not_sent = 0;

    void add(const Outcome& outcome);
    void add(const Score& other);
    Json json() const;
  };
  struct Calls {
    Score valid;
    Score invalid;

    Score earned() const;
  };
  struct OpScore {
    Calls core;
    Calls extensions;
    int64_t supported = 0;
  };
  struct Group {
    int64_t count = 0;
    std::shared_ptr<const Outcome> smallest;
    Fault fault;
    // Of an entry of a list: its cases, by the op that they count for and the kind of failure.
    std::map<std::string_view, std::map<std::string_view, int64_t>> ops;

    void add(const Outcome& outcome, const Fault& its_fault);
    Json json(const RunInfo& run) const;
  };

  const ExpectedFailures& expected_;
  int64_t cases_ = 0;
  int64_t failed_ = 0;
  std::vector<OpScore> ops_{all_ops().size() + 1};  // The last is for cases with no steps.
  // Those in cases that are newer than the list come last.
  std::map<std::pair<bool, FindingKey>, Group> findings_;
  std::map<const ExpectedFailure*, Group> excused_;
  std::map<const ExpectedFailure*, int64_t> unneeded_;
  std::map<std::string, int64_t> unjudged_;  // By reason.
};

}  // namespace stridewise::conformance
