// The arguments that the view ops are called with. All lists of operands leave out `self`.
#pragma once

#include <span>

#include "conformance/case.h"
#include "conformance/rng.h"

namespace stridewise::conformance::views {

using Operands = std::vector<Operand>;

// Every view op that takes a tensor: all but `item_at`.
std::span<const Op* const> tensor_ops();

// Valid, if the op has any valid arguments for `self`; the shape for `view` may need a copy.
Operands random_arguments(Rng& rng, const Op& op, const Tensor& self);

// Moves one number a little, often across a limit, or changes the length of a list.
void nudge(Rng& rng, Operands& operands);

// Replaces a number or two with ones at which 32-bit or 64-bit arithmetic breaks.
void make_extreme(Rng& rng, Operands& operands);

// Every small argument, up to one past each limit.
std::vector<Operands> small_arguments(const Op& op, const Dims& sizes);

// Every shape of rank up to 3 with `count` elements. Empty ones have sizes up to 3.
std::vector<Dims> small_shapes(int64_t count);

}  // namespace stridewise::conformance::views
