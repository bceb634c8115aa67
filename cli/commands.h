// The commands. Each `add_` function declares one, with its options and its action.
#pragma once

#include "cli/options.h"

namespace stridewise::cli {

// How the user named this program, for the commands that it prints.
inline std::string invoked_as = "stridewise";

void add_check(Command app);
void add_compare(Command app);
void add_coverage(Command app);
void add_diff(Command app);
void add_eval(Command app);
void add_explain(Command app);
void add_export(Command app);
void add_merge(Command app);
void add_fuzz(Command app);
void add_spec(Command app);
void add_serve(Command app);

// Lists them in the help. `forward_to_python` runs one, and returns only if none is named.
void add_python_commands(Command app);
void forward_to_python(int argc, char** argv);

}  // namespace stridewise::cli
