// Several documents of results at once.
#pragma once

#include "conformance/results/results.h"

namespace stridewise::conformance {

// The results of the run that `shards` are the parts of. Throws if one is there twice or belongs to
// another run. One that is missing throws too, unless `partial`: then the run counts as aborted.
Json merge_results(const std::vector<Json>& shards, bool partial = false);

struct Changes {
  std::string text;
  Standing standing = Standing::Clean;  // `Failed` if anything got worse.
};

// A failure counts whether or not a list excuses it.
Changes diff_results(const Json& before, const Json& after);

}  // namespace stridewise::conformance
