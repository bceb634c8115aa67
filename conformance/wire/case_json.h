// Cases as JSON. The codec follows the op table.
#pragma once

#include "conformance/case.h"
#include "conformance/wire/json.h"

namespace stridewise::conformance {

// What a stored case may give as its `format`.
inline constexpr int kCaseFormat = 1;

inline constexpr int64_t kMaxSparseBytes = int64_t{1} << 36;
inline constexpr std::size_t kMaxInputs = 1 << 12;
inline constexpr std::size_t kMaxSteps = 1 << 12;

// Throws `Malformed` for anything that is not a whole, well-formed case within the limits.
Case case_from_json(const Json& json);
Json to_json(const Case& test);

}  // namespace stridewise::conformance
