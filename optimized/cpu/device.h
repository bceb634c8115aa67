// The CPU device. Its storages are `HostStorage`s, and its calls may come from several threads.
#pragma once

#include <memory>

#include "optimized/device.h"

namespace stridewise::optimized::cpu {

// It has no state of its own: tensors of one such device may be given to another.
std::shared_ptr<Device> make_device();

}  // namespace stridewise::optimized::cpu
