// Questions about a layout, answered by enumerating its addresses.
#pragma once

#include "spec/options.h"
#include "spec/tensor.h"

namespace stridewise::reference {

// These two cite no rule.
bool is_contiguous(const Layout& layout, MemoryFormat format = MemoryFormat::Contiguous);
bool is_non_overlapping_and_dense(const Layout& layout);

// The same as ops, which do.
bool ask_is_contiguous(const Tensor& self, MemoryFormat format);
bool ask_is_non_overlapping_and_dense(const Tensor& self);

// The layout of a `clone` or a `*_like` in `dtype`. Refuses one that cannot be made.
Layout like_layout(const Layout& input, DType dtype, MemoryFormat format, Preserve edition);

}  // namespace stridewise::reference
