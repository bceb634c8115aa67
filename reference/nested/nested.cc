#include "reference/nested/nested.h"

namespace stridewise::reference {

void implement_nested(Backend& /*backend*/) {}

}  // namespace stridewise::reference
