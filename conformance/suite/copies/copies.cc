#include "conformance/suite/copies/copies.h"

namespace stridewise::conformance {

void add_copy_cases(Suite& /*suite*/, Depth /*depth*/) {}

}  // namespace stridewise::conformance
