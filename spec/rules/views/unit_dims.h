// The rules of `squeeze`, `unsqueeze` and `expand`: the ops on dimensions of size 1.
#pragma once

#include "spec/rules/views/result.h"
#include "spec/tensor.h"

namespace stridewise::spec {

inline const Rule kSqueezeElements{{
    .id = "squeeze.elements",
    .statement = "The result is a view without dimension `dim`, if its size is 1. With no `dim`, "
                 "every dimension of size 1 is removed.",
    .decides = kDecidesView,
}};
inline const Rule kSqueezeOtherSize{{
    .id = "squeeze.other-size",
    .statement = "Naming a dimension whose size is not 1 is no error, and removes nothing.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};

inline const Rule kUnsqueezeElements{{
    .id = "unsqueeze.elements",
    .statement = "The result is a view with a new dimension of size 1 at `dim`, which counts the "
                 "dimensions of the result.",
    .decides = kDecidesView,
}};
inline const Rule kUnsqueezeStride{{
    .id = "unsqueeze.stride",
    .statement = "The new stride is the size times the stride of the next dimension, even if that "
                 "size is 0. In last place it is 1.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};

inline const Rule kExpandRank{{
    .id = "expand.rank",
    .statement = "`size` has at least as many entries as `self` has dimensions.",
    .error = {ErrorType::RuntimeError,
              "expand({}{{{}}}, size={}): the number of sizes provided ({}) must be greater or "
              "equal to the number of dimensions in the tensor ({})"},
}};
inline const Rule kExpandNewSizeGiven{{
    .id = "expand.new-size-given",
    .statement = "The size of a new leading dimension is not -1.",
    .error = {ErrorType::RuntimeError,
              "The expanded size of the tensor (-1) isn't allowed in a leading, non-existing "
              "dimension {}"},
}};
inline const Rule kExpandOnlyUnits{{
    .id = "expand.only-units",
    .statement =
        "With the shapes aligned at their ends, only a size of 1 changes. It may become 0.",
    .error = {ErrorType::RuntimeError,
              "The expanded size of the tensor ({}) must match the existing size ({}) at "
              "non-singleton dimension {}.  Target sizes: {}.  Tensor sizes: {}"},
}};
inline const Rule kExpandNotNegative{{
    .id = "expand.not-negative",
    .statement = "No size of the result is negative, even if another is 0.",
    .error = {ErrorType::RuntimeError, "expand(): the sizes {} include a negative one", true},
}};
inline const Rule kExpandKeep{{
    .id = "expand.keep",
    .statement = "A -1 keeps the size of that dimension.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kExpandElements{{
    .id = "expand.elements",
    .statement = "The result is a view in which the index of a new or resized dimension makes no "
                 "difference, so that its stride is 0.",
    .decides = kDecidesView,
}};
inline const Rule kExpandNewUnitStrides{{
    .id = "expand.new-unit-strides",
    .statement = "A new dimension of size 1 gets the size times the stride of the next dimension "
                 "of the result. If `self` has rank 0, every stride is 0.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};

// The stride of a dimension that `unsqueeze` inserts at `dim`.
inline int64_t unsqueezed_stride(const Layout& input, int64_t dim) {
  cite(kUnsqueezeStride);
  return dim == input.rank() ? 1 : wrap_idle(Wide{input.sizes[dim]} * input.strides[dim]);
}

// Checks `size`, and returns it with each -1 resolved.
Dims expanded_shape(const Tensor& self, const Dims& size);

// Completes the expansion of a tensor of rank `old_rank`.
void set_new_unit_strides(int64_t old_rank, Layout& expanded);

}  // namespace stridewise::spec
