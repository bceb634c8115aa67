// Answers as JSON.
#pragma once

#include "conformance/case.h"
#include "conformance/wire/json.h"

namespace stridewise::conformance {

Json to_json(const Entry& entry);
Json to_json(const Answer& answer);

// Ignores fields that it does not know. `test` gives the dtypes of the storages.
Answer answer_from_json(const Json& json, const Case& test);

}  // namespace stridewise::conformance
