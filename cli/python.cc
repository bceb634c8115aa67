#include "cli/python.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace stridewise::cli {
namespace {

namespace fs = std::filesystem;

fs::path program_path() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return fs::weakly_canonical(path.data());
#else
  return fs::read_symlink("/proc/self/exe");
#endif
}

struct Package {
  fs::path folder;
  bool on_path = false;  // Python finds it by itself.
  fs::path checkout;
};

// In a wheel the program is inside the package; `cmake --install` puts the package beside it; a
// build folder lies in its checkout, or else the build knows where that is.
Package find_package() {
  const auto is_package = [](const fs::path& folder) { return fs::exists(folder / "__init__.py"); };
  const fs::path prefix = program_path().parent_path().parent_path();
  if (is_package(prefix)) return {.folder = prefix, .on_path = true};
  const fs::path installed = prefix / "share/stridewise/python/stridewise";
  if (is_package(installed)) return {.folder = installed};
  const bool inside = is_package(prefix.parent_path() / "python/stridewise");
  const fs::path checkout = inside ? prefix.parent_path() : STRIDEWISE_CHECKOUT;
  return {.folder = checkout / "python/stridewise", .checkout = checkout};
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string interpreter(const Package& package) {
  if (std::string chosen = variable("STRIDEWISE_PYTHON"); !chosen.empty()) return chosen;
  const std::string active = variable("VIRTUAL_ENV");
  if (!active.empty()) return fs::path(active) / "bin/python";
  const fs::path own = package.checkout / ".venv/bin/python";
  return !package.checkout.empty() && fs::exists(own) ? own.string() : "python3";
}

}  // namespace

std::vector<std::string> python_command(const std::string& module) {
  const Package package = find_package();
  setenv("STRIDEWISE_PROGRAM", program_path().c_str(), /*overwrite=*/1);
  if (!package.on_path) {
    const std::string others = variable("PYTHONPATH");
    const std::string first = package.folder.parent_path();
    setenv("PYTHONPATH", (others.empty() ? first : first + ":" + others).c_str(), /*overwrite=*/1);
  }
  return {interpreter(package), "-m", "stridewise." + module};
}

std::vector<std::string> shipped_adapter_names() {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& item : fs::directory_iterator(find_package().folder / "adapters", missing)) {
    std::string name = item.path().stem();
    if (item.path().extension() != ".py" || name.starts_with('_') || name.starts_with("test_") ||
        name == "conftest") {
      continue;
    }
    std::ranges::replace(name, '_', '-');
    names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

fs::path shipped_expected_failures(const std::string& name) {
  return find_package().folder / "adapters/expected" / name;
}

}  // namespace stridewise::cli
