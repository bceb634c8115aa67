#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/python.h"
#include "conformance/explain/spec_pages.h"
#include "conformance/files.h"
#include "conformance/suite/suite.h"
#include "conformance/wire/json.h"

namespace stridewise::cli {
namespace {

using namespace conformance;

// What `stridewise report` reads.
Json spec_json(const Coverage& coverage, const std::map<std::string, std::string>& pages) {
  Json rules = Json::object();
  for (const Rule* rule : all_rules()) {
    const RuleCoverage& counts = coverage.of(*rule);
    const auto gap = coverage.gap(*rule);
    Json shown_on = Json::array();
    for (const auto& [op, example] : counts.examples) {
      if (example) shown_on.push_back(op);
    }
    rules[rule->id] = {{"statement", rule->statement}, {"scope", name_of(rule->scope)},
                       {"applied", counts.applied},    {"accepted", counts.accepted},
                       {"refused", counts.refused},    {"gap", gap ? Json(*gap) : Json()},
                       {"ops", std::move(shown_on)}};
  }
  return {{"kind", "stridewise-spec"},        {"format", 1},
          {"stridewise", STRIDEWISE_VERSION}, {"cases", coverage.cases()},
          {"rules", std::move(rules)},        {"pages", pages}};
}

}  // namespace

void add_spec(Command app) {
  const auto folder = std::make_shared<std::string>();
  const auto file = std::make_shared<std::string>();
  Command command =
      app.subcommand("spec", "Write the specification as Markdown, one page an op",
                     {"stridewise spec --out docs/spec", "stridewise spec --json spec.json"});
  command.option("--out", *folder, "Where the pages go").value_name("FOLDER");
  command.option("--json", *file, "The pages and each rule's coverage, for `stridewise report`")
      .value_name("FILE");
  command.action([folder, file] {
    if (folder->empty() && file->empty()) throw std::invalid_argument("give --out or --json");
    ExpectedFailures deviations;
    deviations.load(shipped_expected_failures("torch"));
    Coverage coverage;
    for_each_case(Depth::Default, [&](Case&& test) { coverage.add(test); });
    const auto pages = spec_pages(coverage, deviations.entries);
    if (!file->empty()) write_file(*file, dump_json(spec_json(coverage, pages)) + '\n');
    if (folder->empty()) return kSuccess;
    for (const auto& [name, page] : pages) write_file(std::filesystem::path(*folder) / name, page);
    std::cout << "Wrote " << pages.size() << " pages to " << *folder << '\n';
    return kSuccess;
  });
}

}  // namespace stridewise::cli
