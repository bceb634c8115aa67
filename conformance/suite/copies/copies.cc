#include "conformance/suite/copies/copies.h"

#include "conformance/suite/copies/families.h"

namespace stridewise::conformance {

void add_copy_cases(Suite& suite, Depth depth) {
  if (depth == Depth::Exhaustive) return copies::add_exhaustive_cases(suite);
  copies::add_layout_cases(suite);
  copies::add_value_cases(suite);
  copies::add_argument_cases(suite);
  copies::add_interaction_cases(suite);
  copies::add_random_fill_cases(suite);
  copies::add_kernel_cases(suite);
  copies::add_fast_path_cases(suite);
}

}  // namespace stridewise::conformance
