// The commands that read results.
#include "conformance/results/combine.h"

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/target_options.h"
#include "conformance/results/results.h"

namespace stridewise::cli {

using namespace conformance;

void add_merge(Command app) {
  struct Settings {
    std::vector<std::string> files;
    bool partial = false;
    ReportOptions report;
  };
  const auto settings = std::make_shared<Settings>();
  Command command = app.subcommand("merge", "Join the results of the shards of one run",
                                   {"stridewise merge shard-*.json --json results.json"});
  command.option("results", settings->files, "The --json file of every shard").required();
  command.flag("--partial", settings->partial, "Allow missing shards; the run then cannot pass");
  settings->report.declare(command);
  command.action([settings] {
    std::vector<Json> shards;
    for (const std::string& file : settings->files) shards.push_back(load_results(file));
    return settings->report.deliver(merge_results(shards, settings->partial));
  });
}

void add_diff(Command app) {
  const auto files = std::make_shared<std::pair<std::string, std::string>>();
  Command command = app.subcommand("diff", "Show what got better or worse between two runs",
                                   {"stridewise diff main.json branch.json"});
  command.option("before", files->first, "The --json file of the earlier run").required();
  command.option("after", files->second, "That of the later run").required();
  command.action([files] {
    const Changes changes = diff_results(load_results(files->first), load_results(files->second));
    std::cout << changes.text;
    return exit_code_of(changes.standing);
  });
}

}  // namespace stridewise::cli
