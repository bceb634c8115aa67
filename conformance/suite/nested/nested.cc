#include "conformance/suite/nested/nested.h"

namespace stridewise::conformance {

void add_nested_cases(Suite& /*suite*/, Depth /*depth*/) {}

}  // namespace stridewise::conformance
