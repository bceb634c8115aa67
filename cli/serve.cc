#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/built_in.h"
#include "cli/commands.h"
#include "conformance/download.h"
#include "conformance/execute.h"
#include "conformance/wire/answer_json.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/greeting.h"
#include "conformance/wire/json_file.h"

namespace stridewise::cli {

void add_serve(Command app) {
  const auto implementation = std::make_shared<std::string>("reference");
  Command command =
      app.subcommand("serve", "Be an adapter for a built-in implementation",
                     {"stridewise check --quick -- stridewise serve --impl optimized"});
  command.option("--impl", *implementation, "Who answers; reference by default")
      .one_of(built_in_names());
  command.action([implementation] {
    using namespace conformance;
    const auto backend = make_built_in(*implementation);
    const auto say = [](const Json& json) { std::cout << dump_json(json) << '\n' << std::flush; };
    say(to_json(backend->claims()));
    for_each_object("-", [&](const Json& json) {
      const Case test = case_from_json(json);
      try {
        say(to_json(execute(*backend, test)));
      } catch (const TooLarge& too_large) {
        say(to_json(Answer{.id = test.id, .unsupported = too_large.what()}));
      }
    });
    return kSuccess;
  });
}

}  // namespace stridewise::cli
