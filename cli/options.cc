#include "cli/options.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace stridewise::cli {
namespace {

std::string footer_of(const std::vector<std::string>& examples) {
  std::string footer = "Examples:";
  for (const std::string& example : examples) footer += "\n  " + example;
  return footer;
}

}  // namespace

Option Option::required() { return Option(option_->required()); }
Option Option::one_of(const std::vector<std::string>& choices) {
  return Option(option_->check(CLI::IsMember(choices)));
}
Option Option::positive() {
  const auto check = [](const std::string& text) {
    return std::strtod(text.c_str(), nullptr) > 0 ? "" : text + " is not a number above 0";
  };
  return Option(option_->check(check));
}
Option Option::comma_separated() { return Option(option_->delimiter(',')); }
Option Option::value_name(const std::string& name) { return Option(option_->type_name(name)); }
Option Option::excludes(Option other) { return Option(option_->excludes(other.option_)); }

Command Command::subcommand(const std::string& name, const std::string& summary,
                            const std::vector<std::string>& examples) {
  return {app_->add_subcommand(name, summary)->footer(footer_of(examples)), exit_code_};
}

template <class T>
Option Command::option(const std::string& name, T& value, const std::string& help) {
  CLI::Option* option = app_->add_option(name, value, help);
  // A repeatable option takes one value each time, and leaves the positional arguments alone.
  if (name.starts_with('-')) option->allow_extra_args(false);
  return Option(option);
}

using Text = const std::string&;
template Option Command::option(Text, std::string&, Text);
template Option Command::option(Text, std::int64_t&, Text);
template Option Command::option(Text, double&, Text);
template Option Command::option(Text, std::optional<std::string>&, Text);
template Option Command::option(Text, std::optional<std::int64_t>&, Text);
template Option Command::option(Text, std::optional<double>&, Text);
template Option Command::option(Text, std::vector<std::string>&, Text);

Option Command::flag(const std::string& name, bool& value, const std::string& help) {
  return Option(app_->add_flag(name, value, help));
}

void Command::action(std::function<ExitCode()> action) {
  app_->callback([action = std::move(action), exit_code = exit_code_] { *exit_code = action(); });
}

ExitCode run(int argc, char** argv, void (*add_commands)(Command)) {
  CLI::App app("The executable specification and conformance suite for PyTorch tensor layout.",
               "stridewise");
  ExitCode exit_code = kSuccess;
  try {
    app.set_version_flag("--version", "stridewise " STRIDEWISE_VERSION);
    app.footer(footer_of({"stridewise check torch --quick", "stridewise fuzz optimized",
                          "stridewise explain '(2,3):(1,2).view([6])'", "stridewise init",
                          "stridewise check --help"}));
    app.require_subcommand(0, 1);
    add_commands(Command(&app, &exit_code));
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) {
      std::cerr << app.help();
      return kCouldNotRun;
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kCouldNotRun;
  } catch (const std::exception& error) {
    std::cerr << "stridewise: " << error.what() << '\n';
    return kCouldNotRun;
  }
  return exit_code;
}

}  // namespace stridewise::cli
