// The ops that read layouts or move the data of dense tensors.
#pragma once

#include "spec/backend.h"

namespace stridewise::reference {

void implement_copies(Backend& backend);

}  // namespace stridewise::reference
