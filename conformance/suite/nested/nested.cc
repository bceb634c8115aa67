#include "conformance/suite/nested/nested.h"

#include "conformance/suite/nested/families.h"

namespace stridewise::conformance {

void add_nested_cases(Suite& suite, Depth depth) {
  if (depth == Depth::Exhaustive) return nested::add_exhaustive_cases(suite);
  nested::add_construction_cases(suite);
  nested::add_narrowing_cases(suite);
  nested::add_padding_cases(suite);
  nested::add_indexing_cases(suite);
  nested::add_shape_cases(suite);
  nested::add_copying_cases(suite);
  nested::add_scale_cases(suite);
}

}  // namespace stridewise::conformance
