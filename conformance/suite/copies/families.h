// The families of cases for copies, writes and fills.
#pragma once

#include "conformance/suite/suite.h"

namespace stridewise::conformance::copies {

// Every op against every kind of layout.
void add_layout_cases(Suite& suite);
// Sizes that cross the seams of vectors, tiles and threads, and addresses past 2^31 and 2^32.
void add_kernel_cases(Suite& suite);
// Layouts and arguments for which libraries take a short cut.
void add_fast_path_cases(Suite& suite);
// Conversions, fill values, promotion and arithmetic.
void add_value_cases(Suite& suite);
// Both sides of the bounds on arguments.
void add_argument_cases(Suite& suite);
// Output layouts, overlapping writes and shared storages.
void add_interaction_cases(Suite& suite);
void add_random_fill_cases(Suite& suite);

void add_exhaustive_cases(Suite& suite);

}  // namespace stridewise::conformance::copies
