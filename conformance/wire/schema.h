// The JSON Schema of cases and answers. The steps follow from the op table.
#pragma once

#include "conformance/wire/json.h"

namespace stridewise::conformance {

// It describes a case. An answer is `#/$defs/answer`.
Json case_schema();

}  // namespace stridewise::conformance
