#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/built_in.h"
#include "cli/commands.h"
#include "conformance/execute.h"
#include "conformance/printable.h"
#include "conformance/wire/answer_json.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/json_file.h"

namespace stridewise::cli {

void add_eval(Command app) {
  struct Settings {
    std::string file;
    std::string implementation = "reference";
  };
  const auto settings = std::make_shared<Settings>();
  Command command = app.subcommand(
      "eval", "Print one answer a line for a file of cases",
      {"stridewise eval cases.jsonl", "stridewise eval - --impl optimized < case.json"});
  command.option("file", settings->file, "The cases; - is standard input").required();
  command.option("--impl", settings->implementation, "Who answers; reference by default")
      .one_of(built_in_names());
  command.action([settings] {
    using namespace conformance;
    const auto backend = make_built_in(settings->implementation);
    for_each_object(settings->file, [&](const Json& json) {
      const Case test = case_from_json(json);
      Answer answer = printable_answer(test);
      if (settings->implementation != "reference") answer = execute(*backend, test);
      std::cout << dump_json(to_json(answer)) << '\n' << std::flush;
    });
    return kSuccess;
  });
}

}  // namespace stridewise::cli
