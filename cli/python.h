// The parts of the program that are written in Python.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stridewise::cli {

// The command that runs `module` of the stridewise package. It also sets the environment that the
// package needs, so call it before any thread starts.
std::vector<std::string> python_command(const std::string& module);

// Those of `python -m stridewise.adapters.NAME`, with dashes.
std::vector<std::string> shipped_adapter_names();

// The folder of a shipped adapter's expected failures, which need not exist.
std::filesystem::path shipped_expected_failures(const std::string& name);

}  // namespace stridewise::cli
