// The generators of nested cases, one for each file of this folder.
#pragma once

#include "conformance/suite/nested/subjects.h"

namespace stridewise::conformance::nested {

void add_construction_cases(Suite& suite);
void add_narrowing_cases(Suite& suite);
void add_padding_cases(Suite& suite);
void add_indexing_cases(Suite& suite);
void add_shape_cases(Suite& suite);
void add_copying_cases(Suite& suite);
void add_scale_cases(Suite& suite);
void add_exhaustive_cases(Suite& suite);

}  // namespace stridewise::conformance::nested
