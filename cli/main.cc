#include <ios>

#include "cli/commands.h"

namespace stridewise::cli {
namespace {

void add_commands(Command app) {
  add_eval(app);
  add_explain(app);
  add_coverage(app);
}

}  // namespace
}  // namespace stridewise::cli

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  return stridewise::cli::run(argc, argv, stridewise::cli::add_commands);
}
