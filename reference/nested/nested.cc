#include "reference/nested/nested.h"

namespace stridewise::reference {

void implement_nested(Backend& backend) {
  nested::implement_construction(backend);
  nested::implement_narrowing(backend);
  nested::implement_padding(backend);
  nested::implement_indexing(backend);
  nested::implement_shapes(backend);
  nested::implement_copying(backend);
}

}  // namespace stridewise::reference
