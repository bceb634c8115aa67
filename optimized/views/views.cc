#include "optimized/views/views.h"

namespace stridewise::optimized {

void implement_views(Backend& /*backend*/, Device& /*device*/) {}

}  // namespace stridewise::optimized
