// Cases in one line, for people:
//
//   (2,3):(1,2)+1.reshape([6])
//   x = (2,3) int8; y = x.select(1, index=0); y.fill_(7)
//
// An input is `(sizes)`, then optionally `:(strides)`, `+offset`, `/storage` and a dtype.
#pragma once

#include "conformance/case.h"

namespace stridewise::conformance {

// Throws `Malformed`.
Case parse_notation(std::string_view text);

// These leave out the data of inputs.
std::string to_notation(const Input& input);
std::string to_notation(const Step& step);
std::string to_notation(const Case& test);

}  // namespace stridewise::conformance
