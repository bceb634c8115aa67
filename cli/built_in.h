// The implementations that are part of the program.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "spec/backend.h"

namespace stridewise::cli {

std::vector<std::string> built_in_names();

// Throws, with the reason, if that implementation cannot run here.
std::unique_ptr<Backend> make_built_in(std::string_view name);

}  // namespace stridewise::cli
