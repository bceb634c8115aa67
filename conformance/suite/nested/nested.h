// Cases for the ops on nested tensors.
#pragma once

#include "conformance/suite/suite.h"

namespace stridewise::conformance {

void add_nested_cases(Suite& suite, Depth depth);

}  // namespace stridewise::conformance
