// The ops on nested tensors.
#pragma once

#include "spec/backend.h"

namespace stridewise::reference {

void implement_nested(Backend& backend);

}  // namespace stridewise::reference
