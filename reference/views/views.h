// The views of dense tensors.
#pragma once

#include "spec/backend.h"

namespace stridewise::reference {

void implement_views(Backend& backend);

}  // namespace stridewise::reference
