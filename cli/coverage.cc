#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "conformance/explain/coverage.h"
#include "conformance/suite/suite.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/json_file.h"

namespace stridewise::cli {
namespace {

using namespace conformance;

// Returns how many rules are not exercised.
int64_t print_tables(const Coverage& coverage) {
  constexpr std::string_view kRow = "{:<44}{:>9}{:>10}{:>9}{}\n";
  std::cout << fmt::format(kRow, "rule", "applied", "accepted", "refused", "");
  int64_t gaps = 0;
  for (const Rule* rule : all_rules()) {
    const RuleCoverage& counts = coverage.of(*rule);
    const auto gap = coverage.gap(*rule);
    gaps += static_cast<int64_t>(gap.has_value());
    std::cout << fmt::format(kRow, rule->id, counts.applied, counts.accepted, counts.refused,
                             gap ? fmt::format("  {}", *gap) : "");
  }
  std::cout << fmt::format("\n{:<44}{:>9}\n", "op", "cases");
  for (const Op* op : all_ops()) {
    std::cout << fmt::format("{:<44}{:>9}\n", op->name, coverage.cases_for(*op));
  }
  std::cout << fmt::format("\n{} cases, {} of them nested, exercise {} of {} rules\n",
                           coverage.cases(), coverage.nested_cases(),
                           std::ssize(all_rules()) - gaps, all_rules().size());
  return gaps;
}

}  // namespace

void add_coverage(Command app) {
  const auto file = std::make_shared<std::optional<std::string>>();
  Command command = app.subcommand(
      "coverage", "Count the cases that use each rule; exit with 1 if a rule is not exercised",
      {"stridewise coverage", "stridewise coverage --cases cases.jsonl"});
  command.option("--cases", *file, "A file of cases in place of the suite").value_name("FILE");
  command.action([file] {
    Coverage coverage;
    if (*file) {
      for_each_object(**file, [&](const Json& json) { coverage.add(case_from_json(json)); });
    } else {
      for_each_case(Depth::Default, [&](Case&& test) { coverage.add(test); });
    }
    return print_tables(coverage) == 0 ? kSuccess : kFinding;
  });
}

}  // namespace stridewise::cli
