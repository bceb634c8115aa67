#include "cli/built_in.h"

#include "cuda/backend.h"
#include "optimized/backend.h"
#include "reference/backend.h"

namespace stridewise::cli {
namespace {

struct BuiltIn {
  std::string_view name;
  std::unique_ptr<Backend> (*make)();
};

constexpr std::array kBuiltIns{
    BuiltIn{"reference", reference::make_backend},
    BuiltIn{"optimized", optimized::make_backend},
    BuiltIn{"cuda", cuda::make_backend},
    BuiltIn{"cuda-emulated", cuda::make_emulated_backend},
};

}  // namespace

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const BuiltIn& built_in : kBuiltIns) names.emplace_back(built_in.name);
  return names;
}

std::unique_ptr<Backend> make_built_in(std::string_view name) {
  for (const BuiltIn& built_in : kBuiltIns) {
    if (built_in.name == name) return built_in.make();
  }
  throw std::invalid_argument(fmt::format("no built-in implementation is named {}", name));
}

}  // namespace stridewise::cli
