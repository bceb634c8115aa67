// The ops on nested tensors.
#pragma once

#include "optimized/device.h"
#include "spec/backend.h"

namespace stridewise::optimized {

void implement_nested(Backend& backend, Device& device);

}  // namespace stridewise::optimized
