// Results for people, and for the pages of a CI service.
#pragma once

#include "conformance/wire/json.h"

namespace stridewise::conformance {

// "view.chunks: view gives wrong strides".
std::string finding_title(const Json& finding);
// The rule, the smallest case, expected beside actual, and the command that reruns it.
std::string finding_text(const Json& finding);

// For a terminal. Only the first `most_findings` groups are shown in full.
std::string to_text(const Json& results, std::size_t most_findings = 30);
std::string to_markdown(const Json& results);
// One test for each op.
std::string to_junit(const Json& results);

}  // namespace stridewise::conformance
