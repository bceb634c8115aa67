// Transposes with one short side: planes to pixels, and back.
#pragma once

#include "optimized/cpu/effort.h"
#include "optimized/plan.h"

namespace stridewise::optimized::cpu {

// `shape` is one of the three transposes. Does nothing unless there are long rows of short pixels.
bool try_channels(const Plan& plan, Classification shape, Operand to, const std::byte* from,
                  Effort effort);

}  // namespace stridewise::optimized::cpu
