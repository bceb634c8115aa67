// Every op by layout algebra, on any device.
#pragma once

#include <memory>

#include "optimized/device.h"
#include "spec/backend.h"

namespace stridewise::optimized {

std::unique_ptr<Backend> make_backend(Claims claims, std::shared_ptr<Device> device);

// On the CPU.
std::unique_ptr<Backend> make_backend();

}  // namespace stridewise::optimized
