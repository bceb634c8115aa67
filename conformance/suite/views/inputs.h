// The kinds of input that every view op is tried on.
#pragma once

#include <span>
#include <string_view>

#include "conformance/case.h"
#include "conformance/rng.h"

namespace stridewise::conformance::views {

struct InputKind {
  std::string_view name;  // In the ids of its cases.
  int64_t cases;          // For each op.
  Input (*draw)(Rng&);
};

// Each aims at one way in which implementations go wrong.
std::span<const InputKind> input_kinds();

// Any small input, as chains of views leave them.
Input small_input(Rng& rng);
// An input of rank 4 or 5 in channels-last order, often with sizes of 1 that hide the order.
Input channels_last_input(Rng& rng);
// A row of up to 70 elements that starts at no multiple of a vector's width.
Input misaligned_input(Rng& rng);
// A few elements, at addresses that pass 2^31 or 2^32.
Input huge_input(Rng& rng);

// With 1 to 3 dimensions longer than 1.
Input input_of_rank(Rng& rng, int64_t rank);
Input empty_input(Rng& rng, int64_t rank);

}  // namespace stridewise::conformance::views
