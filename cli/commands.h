// Each command has a file of its own.
#pragma once

#include "cli/options.h"

namespace stridewise::cli {

void add_coverage(Command app);
void add_eval(Command app);
void add_explain(Command app);

}  // namespace stridewise::cli
