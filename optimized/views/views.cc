#include "optimized/views/views.h"

namespace stridewise::optimized {

void implement_views(Backend& backend, Device& device) {
  implement_dimension_views(backend);
  implement_shape_views(backend, device);
  implement_part_views(backend);
  implement_reinterpreting_views(backend);
}

}  // namespace stridewise::optimized
