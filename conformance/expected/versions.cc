#include "conformance/expected/versions.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "conformance/wire/json.h"

namespace stridewise::conformance {
namespace {

// Takes the leading "1.2.3" off `text`.
std::vector<unsigned> take_numbers(std::string_view& text) {
  std::vector<unsigned> numbers;
  for (unsigned number = 0;; text.remove_prefix(1)) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc()) break;
    numbers.push_back(number);
    text.remove_prefix(end - text.data());
    if (!text.starts_with('.')) break;
  }
  return numbers;
}

}  // namespace

bool version_satisfies(std::string_view version, std::string_view range) {
  if (version.starts_with('v')) version.remove_prefix(1);
  const std::vector<unsigned> numbers = take_numbers(version);
  std::string compact(range);
  std::erase(compact, ' ');
  bool satisfied = true;
  for (std::string_view rest = compact; !rest.empty();) {
    const std::string_view sign = rest.substr(0, rest.find_first_not_of("<>=!"));
    rest.remove_prefix(sign.size());
    const std::vector<unsigned> bound = take_numbers(rest);
    constexpr std::array<std::string_view, 6> kSigns{"==", "!=", "<", "<=", ">", ">="};
    if (bound.empty() || std::ranges::count(kSigns, sign) == 0 ||
        (!rest.empty() && !rest.starts_with(','))) {
      throw Malformed(fmt::format(R"(versions must be like ">=2.15, <3", not "{}")", range));
    }
    if (!rest.empty()) rest.remove_prefix(1);
    std::vector<unsigned> own = numbers;
    own.resize(bound.size());
    if (own == bound) {
      satisfied &= sign != "!=" && sign.ends_with('=');
    } else {
      satisfied &= sign == "!=" || sign.starts_with(own < bound ? '<' : '>');
    }
  }
  return satisfied;
}

std::string this_platform() {
  utsname system{};
  uname(&system);
  const std::string_view machine = system.machine;
  return fmt::format("{}-{}", std::string_view(system.sysname) == "Darwin" ? "macos" : "linux",
                     machine == "aarch64" ? "arm64" : machine);
}

bool is_this_platform(std::string_view name) {
  constexpr std::array<std::string_view, 8> kNames{"linux",        "macos",        "x86_64",
                                                   "arm64",        "linux-x86_64", "linux-arm64",
                                                   "macos-x86_64", "macos-arm64"};
  if (std::ranges::count(kNames, name) == 0) {
    throw Malformed(fmt::format(
        "unknown platform \"{}\": use linux, macos, x86_64, arm64 or a pair such as linux-arm64",
        name));
  }
  return this_platform().find(name) != std::string::npos;
}

}  // namespace stridewise::conformance
