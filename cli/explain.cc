#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/commands.h"
#include "conformance/explain/explanation.h"
#include "conformance/notation.h"
#include "conformance/suite/suite.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/json_file.h"

namespace stridewise::cli {
namespace {

using namespace conformance;

void for_each_named_case(const std::string& subject, const CaseVisitor& visit) {
  const auto read = [&](const Json& json) { visit(case_from_json(json)); };
  std::error_code too_long;
  if (subject == "-" || std::filesystem::exists(subject, too_long)) {
    return for_each_object(subject, read);
  }
  if (subject.starts_with('{')) {
    std::istringstream text(subject);
    return for_each_object(text, "<argument>", read);
  }
  if (subject.find('(') != std::string::npos) return visit(parse_notation(subject));
  bool found = false;
  for_each_case(Depth::Default, [&](Case&& test) {
    if (test.id != subject) return;
    found = true;
    visit(std::move(test));
  });
  if (!found) throw Malformed(subject + " is neither a file nor the id of a case in the suite");
}

}  // namespace

void add_explain(Command app) {
  struct Settings {
    std::vector<std::string> words;
    std::optional<std::string> preserve;
    bool checks = false;
  };
  const auto settings = std::make_shared<Settings>();
  Command command =
      app.subcommand("explain", "Say which rules decide a case and why, and draw its storages",
                     {"stridewise explain '(2,3):(1,2).view([6])'",
                      "stridewise explain '(3,4):(2,6).clone()' --preserve three-rule",
                      "stridewise explain 'x = (2,3) int8; y = x.select(1, 0); y.fill_(7)'",
                      "stridewise explain cases.jsonl"});
  command
      .option("case", settings->words,
              "A line such as '(sizes):(strides)+offset dtype.op(arguments)', a case as JSON, a "
              "file of cases (- is standard input), or the id of a case in the suite")
      .required();
  command.option("--preserve", settings->preserve, "The edition of preserve_format")
      .one_of({kEnumNames<Preserve>.begin(), kEnumNames<Preserve>.end()});
  command.flag("--checks", settings->checks, "Also list the checks that each call passed");
  command.action([settings] {
    std::string subject;
    for (const std::string& word : settings->words) subject += (subject.empty() ? "" : " ") + word;
    const char* separator = "";
    for_each_named_case(subject, [&](Case&& test) {
      if (settings->preserve) test.preserve = *enum_named<Preserve>(*settings->preserve);
      std::cout << std::exchange(separator, "\n");
      if (!test.id.empty() && test.id != subject) std::cout << "# " << test.id << '\n';
      std::cout << explain(test, settings->checks ? Detail::Checks : Detail::Decisions);
    });
    return kSuccess;
  });
}

}  // namespace stridewise::cli
