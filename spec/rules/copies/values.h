// Converting elements, and the value of a fill.
#pragma once

#include "spec/rule.h"
#include "spec/scalar.h"

namespace stridewise::spec {

// `value` as an element of `dtype`. Refuses one that does not fit.
Element check_fill_value(const Scalar& value, DType dtype);

}  // namespace stridewise::spec
