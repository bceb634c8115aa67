// The ops that read layouts or move the data of dense tensors.
#pragma once

#include "optimized/device.h"
#include "spec/backend.h"

namespace stridewise::optimized {

void implement_copies(Backend& backend, Device& device);

}  // namespace stridewise::optimized
