#include "conformance/suite/history.h"

#include <algorithm>
#include <array>

#include "spec/op.h"

namespace stridewise::conformance {
namespace {

struct Addition {
  int suite;
  std::string_view prefix;
};

// New cases of an old op go in groups of their own, which are listed here.
constexpr std::array kAdditions{Addition{1, ""}};

}  // namespace

int suite_version() {
  return std::max(std::ranges::max(kAdditions, {}, &Addition::suite).suite,
                  std::ranges::max(all_ops(), {}, &Op::since)->since);
}

int first_suite_with(std::string_view id) {
  const Op* op = find_op(id.substr(0, id.find('/')));
  int suite = op == nullptr ? 0 : op->since;
  for (const Addition& addition : kAdditions) {
    if (id.starts_with(addition.prefix)) suite = std::max(suite, addition.suite);
  }
  return suite;
}

}  // namespace stridewise::conformance
