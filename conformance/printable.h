#pragma once

#include "conformance/answer.h"
#include "conformance/case.h"

namespace stridewise::conformance {

// The reference's answer to a case that a user wrote. Throws `TooLarge` if a result is too big to
// print, which the reference finds out without making it.
Answer printable_answer(const Case& test);

}  // namespace stridewise::conformance
