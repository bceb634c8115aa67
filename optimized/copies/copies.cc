#include "optimized/copies/copies.h"

namespace stridewise::optimized {

void implement_copies(Backend& /*backend*/, Device& /*device*/) {}

}  // namespace stridewise::optimized
