#include "reference/views/views.h"

namespace stridewise::reference {

void implement_views(Backend& backend) {
  implement_dimension_views(backend);
  implement_shape_views(backend);
  implement_part_views(backend);
  implement_reinterpreting_views(backend);
}

}  // namespace stridewise::reference
