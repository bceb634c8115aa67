// Copies within one dtype. A fill is a copy whose source has no strides.
#pragma once

#include "optimized/cpu/effort.h"
#include "optimized/plan.h"

namespace stridewise::optimized::cpu {

// `plan` is simplified.
void copy_planned(const Plan& plan, Operand to, const std::byte* from, Effort effort);

}  // namespace stridewise::optimized::cpu
