#include <ios>

#include "cli/commands.h"

namespace stridewise::cli {
namespace {

void add_commands(Command app) {
  add_check(app);
  add_eval(app);
  add_fuzz(app);
  add_explain(app);
  add_spec(app);
  add_coverage(app);
  add_serve(app);
  add_export(app);
  add_compare(app);
  add_merge(app);
  add_diff(app);
  add_python_commands(app);
}

}  // namespace
}  // namespace stridewise::cli

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  stridewise::cli::invoked_as = argv[0];
  stridewise::cli::forward_to_python(argc, argv);
  return stridewise::cli::run(argc, argv, stridewise::cli::add_commands);
}
