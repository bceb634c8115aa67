// When cases joined the suite, so that a failure in a new one is not taken for a regression.
#pragma once

#include <string_view>

namespace stridewise::conformance {

// Rises with each release that adds cases. It follows from the ops' `since` and from `kAdditions`.
int suite_version();

int first_suite_with(std::string_view id);

}  // namespace stridewise::conformance
