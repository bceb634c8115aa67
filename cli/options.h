// The options of a command. CLI11 parses them; it stays behind this header because it is slow to
// compile.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace stridewise::cli {

enum ExitCode : std::uint8_t { kSuccess = 0, kFinding = 1, kCouldNotRun = 2 };

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required();
  Option one_of(const std::vector<std::string>& choices);
  Option positive();
  Option comma_separated();
  Option value_name(const std::string& name);
  Option excludes(Option other);

 private:
  CLI::Option* option_;
};

class Command {
 public:
  Command(CLI::App* app, ExitCode* exit_code) : app_(app), exit_code_(exit_code) {}

  // `examples` are whole command lines, for `--help`.
  Command subcommand(const std::string& name, const std::string& summary,
                     const std::vector<std::string>& examples);

  // A name with no dash is positional. `T` is a string, an int64_t or a double, an optional of one,
  // or a vector of strings. `value` must live until the action has run.
  template <class T>
  Option option(const std::string& name, T& value, const std::string& help);
  Option flag(const std::string& name, bool& value, const std::string& help);

  // An exception from `action` is printed, and the exit code is `kCouldNotRun`.
  void action(std::function<ExitCode()> action);

 private:
  CLI::App* app_;
  ExitCode* exit_code_;
};

// Lets `add_commands` declare the commands, then runs the one that the arguments name.
ExitCode run(int argc, char** argv, void (*add_commands)(Command));

}  // namespace stridewise::cli
