// Launch code for the copies that go through a tile.
#pragma once

#include "cuda/launch/launcher.h"

namespace stridewise::cuda {

// False, with nothing launched, if the copy is no transpose or would leave the tiles nearly empty.
bool try_transpose(const Launcher& launcher, const Loop& loop);

}  // namespace stridewise::cuda
