// Says in words which rules the reference used for each step of a case, and why.
#pragma once

#include <string>

#include "conformance/answer.h"
#include "conformance/case.h"

namespace stridewise::conformance {

enum class Detail : std::uint8_t {
  Decisions,  // The rules that shaped the result, or refused the call.
  Checks,     // Also each check that the call passed.
};

std::string explain(const Case& test, Detail detail = Detail::Decisions);

// One line, without values: "(6):(1) float32, on new storage".
std::string outline(const Entry& entry);

}  // namespace stridewise::conformance
