// A case as a few lines of plain PyTorch, for a bug report.
#pragma once

#include "conformance/case.h"

namespace stridewise::conformance {

// It prints the result of the last step.
std::string to_pytorch(const Case& test);

}  // namespace stridewise::conformance
