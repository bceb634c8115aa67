// Programs for the paths that only larger tensors take: tiles, vector tails, buffers and threads.
#pragma once

#include "fuzz/draft.h"

namespace stridewise::fuzz {

// A scale for such a program: thousands of elements or, seldom, enough for several threads.
int64_t draw_kernel_scale(Rng& rng);

// Writes one call that moves data, on a layout for which libraries have a kernel of its own.
// Returns false if the implementation does not claim the call that was drawn.
bool add_kernel_call(Draft& draft);

}  // namespace stridewise::fuzz
