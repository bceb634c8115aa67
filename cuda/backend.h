// The CUDA implementation, on a GPU and on the emulator. Both have only the `philox` generator.
#pragma once

#include <memory>

#include "optimized/device.h"
#include "spec/backend.h"

namespace stridewise::cuda {

class Machine;

// On the first visible GPU. Throws, with the reason, if there is none or nvcc was not used.
std::unique_ptr<Backend> make_backend();

// The same kernels and launch code, run on the CPU.
std::unique_ptr<Backend> make_emulated_backend();

std::shared_ptr<optimized::Device> make_device(std::shared_ptr<Machine> machine);

}  // namespace stridewise::cuda
