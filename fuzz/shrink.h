// Smaller relatives of a case: fewer steps, lower ranks, shorter sizes, plainer strides and dtype.
#pragma once

#include <rapidcheck/Shrinkable.h>

#include "conformance/case.h"

namespace stridewise::fuzz {

// Every shrink is well-formed and strictly smaller, the boldest first.
rc::Shrinkable<conformance::Case> shrinkable(conformance::Case test);

// With no unused input, and with names in order: x, x1, ..., y, y1, ...
conformance::Case tidied(conformance::Case test);

}  // namespace stridewise::fuzz
