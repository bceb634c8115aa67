// Cases for the views of dense tensors.
#pragma once

#include "conformance/suite/suite.h"

namespace stridewise::conformance {

void add_view_cases(Suite& suite, Depth depth);

}  // namespace stridewise::conformance
