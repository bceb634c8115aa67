// Arguments that favour the edges.
#pragma once

#include "fuzz/draft.h"

namespace stridewise::fuzz {

// The scale of most programs, which makes sizes of 0 to 4.
inline constexpr int64_t kSmallScale = 24;

// Each doubling is half as likely as the last, so each gets about the same share of the time.
int64_t draw_scale(Rng& rng);

// With up to about `elements` elements. Long sizes lie at, or beside, vector and tile widths.
Dims draw_sizes(Rng& rng, int64_t elements);
Dims draw_sizes(Rng& rng, int64_t elements, int64_t rank);

// Other sizes with that many elements, at times with one left as -1.
Dims draw_factors(Rng& rng, int64_t elements);
// The same, by merging and splitting neighbours, which is more often a view.
Dims draw_regrouping(Rng& rng, const Dims& sizes);

// Sizes that broadcast to `sizes`.
Dims draw_broadcastable(Rng& rng, const Dims& sizes);

// From [0, last], often one of the ends.
int64_t draw_up_to(Rng& rng, int64_t last);
// `position`, or the negative number that means the same among `count`.
int64_t spell(Rng& rng, int64_t position, int64_t count);
// Near the limits of 32 or 64 bits.
int64_t draw_extreme(Rng& rng);

DType draw_dtype(Draft& draft);
// A value that `dtype` can hold.
Scalar draw_scalar(Rng& rng, DType dtype);
// The same or, at times, one on either side of the limits of `dtype`.
Scalar draw_fill_value(Rng& rng, DType dtype);
// Omitted, or one that a tensor of that rank can have.
Operand draw_format(Rng& rng, int64_t rank, bool may_preserve = true);

}  // namespace stridewise::fuzz
