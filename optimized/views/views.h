// The views of dense tensors.
#pragma once

#include "optimized/device.h"
#include "spec/backend.h"

namespace stridewise::optimized {

void implement_views(Backend& backend, Device& device);

}  // namespace stridewise::optimized
