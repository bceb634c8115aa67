#include <filesystem>
#include <iostream>

#include "cli/commands.h"
#include "cli/python.h"
#include "conformance/explain/spec_pages.h"
#include "conformance/files.h"
#include "conformance/suite/suite.h"

namespace stridewise::cli {

void add_spec(Command app) {
  const auto folder = std::make_shared<std::string>();
  Command command = app.subcommand("spec", "Write the specification as Markdown, one page an op",
                                   {"stridewise spec --out docs/spec"});
  command.option("--out", *folder, "Where the pages go").required().value_name("FOLDER");
  command.action([folder] {
    using namespace conformance;
    ExpectedFailures deviations;
    deviations.load(shipped_expected_failures("torch"));
    Coverage coverage;
    for_each_case(Depth::Default, [&](Case&& test) { coverage.add(test); });
    const auto pages = spec_pages(coverage, deviations.entries);
    for (const auto& [name, page] : pages) write_file(std::filesystem::path(*folder) / name, page);
    std::cout << "Wrote " << pages.size() << " pages to " << *folder << '\n';
    return kSuccess;
  });
}

}  // namespace stridewise::cli
