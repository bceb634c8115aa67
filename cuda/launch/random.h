// Launch code for random fills.
#pragma once

#include "cuda/launch/launcher.h"

namespace stridewise::cuda {

void fill_random(const Launcher& launcher, const Tensor& to, const RandomFill& fill);

}  // namespace stridewise::cuda
