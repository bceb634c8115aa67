// The cost of one call of each view op, through `Backend::call`.
#pragma once

#include <benchmark/benchmark.h>

#include "spec/op.h"

namespace stridewise::benchmarks {

// Times the example of `op`. Throws unless its result has the reference's layouts.
void time_view(benchmark::State& state, const Op& op);

}  // namespace stridewise::benchmarks
