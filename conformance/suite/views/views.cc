#include "conformance/suite/views/views.h"

#include "conformance/suite/views/families.h"

namespace stridewise::conformance {

void add_view_cases(Suite& suite, Depth depth) {
  if (depth == Depth::Exhaustive) return views::add_exhaustive_cases(suite);
  views::add_boundary_cases(suite);
  views::add_random_cases(suite);
  views::add_corner_cases(suite);
}

}  // namespace stridewise::conformance
