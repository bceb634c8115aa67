// Applies a kernel for contiguous runs to operands with any strides.
#pragma once

#include "optimized/cpu/effort.h"
#include "optimized/cpu/kernels/arithmetic.h"
#include "optimized/plan.h"

namespace stridewise::optimized::cpu {

struct Operands {
  Operand to;
  Operand from;
  Operand other;  // Its item is 0 if there is no second source.
};

// Each element is read before it is written, and no write strays onto another.
void map_planned(RunKernel kernel, const Plan& plan, const Operands& operands, Effort effort);

}  // namespace stridewise::optimized::cpu
