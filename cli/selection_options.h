// The options that choose cases, for `check` and `export`.
#pragma once

#include "cli/options.h"
#include "conformance/results/tally.h"
#include "conformance/run/selection.h"

namespace stridewise::cli {

struct SelectionOptions {
  std::vector<std::string> only;
  std::vector<std::string> skip;
  bool quick = false;
  bool exhaustive = false;
  std::optional<std::string> cases;
  std::optional<std::string> preserve;
  std::optional<std::string> shard;

  void declare(Command& command);

  // Before sampling and sharding. Throws for a bad option.
  conformance::CaseSource candidates() const;
  conformance::CaseSource chosen(conformance::CaseSource candidates, const Claims& claims) const;
  // The options that say where cases come from, so that an id finds one again.
  std::vector<std::string> origin() const;
  void describe(conformance::RunInfo& run) const;
};

}  // namespace stridewise::cli
