#include "optimized/nested/nested.h"

namespace stridewise::optimized {

void implement_nested(Backend& /*backend*/, Device& /*device*/) {}

}  // namespace stridewise::optimized
