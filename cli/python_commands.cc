// Commands written in Python. This process becomes `python -m stridewise.commands NAME`.
#include <unistd.h>

#include <array>
#include <cerrno>
#include <iostream>
#include <system_error>

#include "cli/commands.h"
#include "cli/python.h"

namespace stridewise::cli {
namespace {

struct PythonCommand {
  const char* name;
  const char* summary;
};

constexpr std::array kPythonCommands{
    PythonCommand{"init", "Write a working adapter to start from"},
    PythonCommand{"doctor", "Check that an adapter builds and reads back its inputs"},
    PythonCommand{"campaign", "Run fuzz or check in shards on a Dask cluster"},
    PythonCommand{"bench", "Time the Python module beside its peers, or an implementation"},
    PythonCommand{"report", "Make a static site from results"},
};

}  // namespace

void add_python_commands(Command app) {
  for (const PythonCommand& command : kPythonCommands) {
    app.subcommand(command.name, command.summary, {});
  }
}

void forward_to_python(int argc, char** argv) {
  for (const PythonCommand& command : kPythonCommands) {
    if (argc < 2 || std::string_view(argv[1]) != command.name) continue;
    std::vector<std::string> words = python_command("commands");
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.insert(arguments.end(), argv + 1, argv + argc + 1);
    execvp(arguments[0], arguments.data());
    std::cerr << "stridewise: cannot run " << words[0] << ": "
              << std::generic_category().message(errno) << '\n';
    std::exit(kCouldNotRun);
  }
}

}  // namespace stridewise::cli
