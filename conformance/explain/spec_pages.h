// The specification as Markdown, made from the op table, the rules and runs of the reference.
#pragma once

#include <map>
#include <string>

#include "conformance/expected/expected.h"
#include "conformance/explain/coverage.h"

namespace stridewise::conformance {

// By file name. `deviations` are PyTorch's expected failures.
std::map<std::string, std::string> spec_pages(const Coverage& coverage,
                                              const std::vector<ExpectedFailure>& deviations);

}  // namespace stridewise::conformance
