// Questions about a layout, answered by enumerating its addresses.
#pragma once

#include "spec/layout.h"
#include "spec/options.h"

namespace stridewise::reference {

// These two cite no rule.
bool is_contiguous(const Layout& layout, MemoryFormat format = MemoryFormat::Contiguous);
bool is_non_overlapping_and_dense(const Layout& layout);

// The layout of a `clone` or a `*_like` in `dtype`. Refuses one that cannot be made.
Layout like_layout(const Layout& input, DType dtype, MemoryFormat format, Preserve edition);

}  // namespace stridewise::reference
