// Cases for the ops that read layouts or move the data of dense tensors.
#pragma once

#include "conformance/suite/suite.h"

namespace stridewise::conformance {

void add_copy_cases(Suite& suite, Depth depth);

}  // namespace stridewise::conformance
