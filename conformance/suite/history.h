// When cases joined the suite, so that a failure in a new one is not taken for a regression.
#pragma once

#include <array>
#include <string_view>

namespace stridewise::conformance {

struct Addition {
  int suite;
  std::string_view prefix;
};

// Oldest first. A release that raises `kSuiteVersion` puts its new cases in groups of their own,
// and lists those here.
inline constexpr std::array kAdditions{Addition{1, ""}};

constexpr int first_suite_with(std::string_view id) {
  int suite = 0;
  for (const Addition& addition : kAdditions) {
    if (id.starts_with(addition.prefix)) suite = addition.suite;
  }
  return suite;
}

}  // namespace stridewise::conformance
