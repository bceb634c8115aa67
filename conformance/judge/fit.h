// Makes a case one that an implementation claims, or says why it is not.
#pragma once

#include "conformance/judge/truth.h"
#include "spec/claims.h"

namespace stridewise::conformance {

// Drops second looks that the implementation cannot take, and builds through its own views the
// layouts that it cannot make. Returns what is unclaimed in the case, if anything is.
std::optional<std::string> fit_to_claims(Case& test, const Claims& claims);

// The same for what only the results show: their dtypes, and huge storages.
std::optional<std::string> unclaimed_result(const Truth& truth, const Claims& claims);

// Drops the invalid calls that the implementation need not refuse, which could harm it. Returns
// false, and changes nothing, if that leaves no call of the op under test on its tensors.
bool drop_unjudged_refusals(Case& test, Truth& truth, const Claims& claims);

}  // namespace stridewise::conformance
