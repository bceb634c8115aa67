#include "conformance/suite/views/views.h"

namespace stridewise::conformance {

void add_view_cases(Suite& /*suite*/, Depth /*depth*/) {}

}  // namespace stridewise::conformance
