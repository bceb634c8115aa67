// Copies whose two sides are contiguous along different axes.
#pragma once

#include "optimized/cpu/effort.h"
#include "optimized/plan.h"

namespace stridewise::optimized::cpu {

// `plan` is one of the three transposes. Does nothing if it is a batch of tiny matrices.
bool try_transpose(const Plan& plan, Operand to, const std::byte* from, Effort effort);

}  // namespace stridewise::optimized::cpu
