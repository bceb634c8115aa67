// An adapter's first line.
#pragma once

#include "conformance/wire/json.h"
#include "spec/claims.h"

namespace stridewise::conformance {

inline constexpr int kProtocol = 1;

Json to_json(const Claims& claims);

// Dtypes, generators and features that this version does not know are passed over.
Claims claims_from_json(const Json& json);

}  // namespace stridewise::conformance
