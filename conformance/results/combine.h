// Several documents of results at once.
#pragma once

#include "conformance/wire/json.h"

namespace stridewise::conformance {

// The results of the run that `shards` are the parts of. Throws if one is missing, is there twice,
// or belongs to another run.
Json merge_results(const std::vector<Json>& shards);

struct Changes {
  std::string text;
  bool worse = false;
};

// A failure counts whether or not a list excuses it.
Changes diff_results(const Json& before, const Json& after);

}  // namespace stridewise::conformance
