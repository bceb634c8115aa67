#include "reference/views/views.h"

namespace stridewise::reference {

void implement_views(Backend& /*backend*/) {}

}  // namespace stridewise::reference
