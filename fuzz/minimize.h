// Shrinks a failing case against the implementation that failed it.
#pragma once

#include <chrono>

#include "conformance/run/examiner.h"

namespace stridewise::fuzz {

using Clock = std::chrono::steady_clock;

// A write that goes astray shows only when a later op reads it. This runs the case up to each
// earlier write and then looks at every tensor, so that the write is blamed, or excused, and not
// that op.
conformance::Outcome localize(conformance::Examiner& examiner, conformance::Outcome finding);

// The smallest relative found by `deadline` that fails under the same rule, in the same op and in
// the same way. A crash or a hang has no rule to keep, and need only recur.
conformance::Outcome minimize(conformance::Examiner& examiner, conformance::Outcome finding,
                              Clock::time_point deadline);

}  // namespace stridewise::fuzz
