// The layouts that generators draw their inputs from.
#pragma once

#include <vector>

#include "conformance/case.h"
#include "conformance/rng.h"

namespace stridewise::conformance {

// Every list of `length` numbers from [low, high].
std::vector<Dims> all_tuples(int64_t length, int64_t low, int64_t high);

// Every layout of that rank with sizes 0..3 and strides 0..7, at offset 0.
std::vector<Layout> all_small_layouts(int64_t rank);

// Sizes up to `longest`; now and then one is 0.
Dims random_sizes(Rng& rng, int64_t rank, int64_t longest = 4);

// The dimensions in a random order.
Dims random_order(Rng& rng, int64_t rank);

// No gaps, with `order` listing the dimensions from the slowest to the fastest.
Layout packed_layout(const Dims& sizes, const Dims& order);

enum class Overlap : std::uint8_t { Never, Sometimes };

// As chains of views leave them: row-major or permuted, with gaps, an offset, any stride on a
// dimension of size 1 and, if allowed, zero and overlapping strides.
Layout random_layout(Rng& rng, const Dims& sizes, Overlap overlap = Overlap::Sometimes);

// `random_layout` in any dtype, at times with unused elements after it.
Input random_input(Rng& rng, const Dims& sizes, Overlap overlap = Overlap::Sometimes);

}  // namespace stridewise::conformance
