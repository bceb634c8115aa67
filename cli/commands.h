// Each command has a file of its own.
#pragma once

#include "cli/options.h"

namespace stridewise::cli {

void add_eval(Command app);

}  // namespace stridewise::cli
