// The parts of the suite of views.
#pragma once

#include "conformance/suite/suite.h"

namespace stridewise::conformance::views {

// For each op: every kind of input, spoilt arguments, and chains that end in a write or a copy.
void add_random_cases(Suite& suite);

// Small arguments on both sides of every limit, and layouts on the edge between view and copy.
void add_boundary_cases(Suite& suite);

// Overflows, indices past 2^31 and large tensors, chosen one by one.
void add_corner_cases(Suite& suite);

void add_exhaustive_cases(Suite& suite);

}  // namespace stridewise::conformance::views
