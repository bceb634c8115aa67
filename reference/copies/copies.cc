#include "reference/copies/copies.h"

namespace stridewise::reference {

void implement_copies(Backend& /*backend*/) {}

}  // namespace stridewise::reference
