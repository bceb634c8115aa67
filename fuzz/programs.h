// Random programs within what an implementation claims.
#pragma once

#include <rapidcheck/Gen.h>

#include "conformance/case.h"
#include "spec/claims.h"

namespace stridewise::fuzz {

inline constexpr int64_t kMaxSteps = 12;

// Programs of 1 to `kMaxSteps` steps, and then second looks at what they made. The generator
// remembers which rules its programs have reached, and grows some of the next from those that
// reached rare ones: so it serves one thread, and repeats only from its start.
rc::Gen<conformance::Case> programs(const Claims& claims);

}  // namespace stridewise::fuzz
