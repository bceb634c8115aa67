// The rules of `as_strided` and `view_dtype`: the views that read the storage anew.
#pragma once

#include "spec/rules/views/result.h"
#include "spec/tensor.h"

namespace stridewise::spec {

inline const Rule kAsStridedSameLength{{
    .id = "as-strided.same-length",
    .statement = "`size` and `stride` are equally long.",
    .error = {ErrorType::RuntimeError, "mismatch in length of strides and shape"},
}};
inline const Rule kAsStridedStridesNotNegative{{
    .id = "as-strided.strides-not-negative",
    .statement = "No stride is negative.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "as_strided: Negative strides are not supported at the moment, got strides: {}"},
}};
inline const Rule kAsStridedOffsetNotNegative{{
    .id = "as-strided.offset-not-negative",
    .statement = "`storage_offset` is not negative.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "Tensor: invalid storage offset {}"},
}};
inline const Rule kAsStridedSizesNotNegative{{
    .id = "as-strided.sizes-not-negative",
    .statement = "No size is negative, even if another is 0.",
    .error = {ErrorType::RuntimeError, "as_strided(): the sizes {} include a negative one", true},
}};
inline const Rule kAsStridedReachFits{{
    .id = "as-strided.reach-fits",
    .statement = "The end of the last element, counted in bytes, fits in int64.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "Storage size calculation overflowed with sizes={}{}"},
}};
inline const Rule kAsStridedInBounds{{
    .id = "as-strided.in-bounds",
    .statement = "Every element lies inside the storage, though perhaps outside `self`.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "setStorage: sizes {}, strides {}, storage offset {}, and itemsize {} requiring a "
              "storage size of {} are out of bounds for storage of size {}"},
}};
inline const Rule kAsStridedElements{{
    .id = "as-strided.elements",
    .statement = "The result is a view with exactly the given layout. `storage_offset` counts from "
                 "the start of the storage, and defaults to the offset of `self`.",
    .decides = kDecidesView,
}};
inline const Rule kAsStridedEmpty{{
    .id = "as-strided.empty",
    .statement = "An empty result may have any strides and offset, even past the storage's end.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides, Aspect::Refusals},
}};
inline const Rule kAsStridedIdleOffset{{
    .id = "as-strided.idle-offset",
    .statement = "The offset of an empty `self` addresses nothing, yet it is the default too.",
    .scope = Scope::Convention,
    .decides = {Aspect::Values, Aspect::Strides, Aspect::AllStrides, Aspect::Refusals},
}};

inline const Rule kViewDTypeHasDims{{
    .id = "view-dtype.has-dims",
    .statement = "If the element sizes differ, `self` has at least one dimension.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "self.dim() cannot be 0 to view {} as {} (different element sizes)"},
}};
inline const Rule kViewDTypeWholeElements{{
    .id = "view-dtype.whole-elements",
    .statement = "If the new elements are n times as wide, the last size is a multiple of n.",
    .error = {ErrorType::RuntimeError,
              "self.size(-1) must be divisible by {} to view {} as {} (different element sizes), "
              "but got {}"},
}};
inline const Rule kViewDTypeOffsetAligned{{
    .id = "view-dtype.offset-aligned",
    .statement = "If the new elements are n times as wide, the offset is a multiple of n.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "self.storage_offset() must be divisible by {} to view {} as {} (different element "
              "sizes), but got {}"},
}};
inline const Rule kViewDTypeLastStride{{
    .id = "view-dtype.last-stride",
    .statement = "If the element sizes differ, the last stride is 1, even if it is idle.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "self.stride(-1) must be 1 to view {} as {} (different element sizes), but got {}"},
}};
inline const Rule kViewDTypeStridesAligned{{
    .id = "view-dtype.strides-aligned",
    .statement = "If the new elements are n times as wide, every stride but the last is a multiple "
                 "of n, even if it is idle.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "self.stride({}) must be divisible by {} to view {} as {} (different element "
              "sizes), but got {}"},
}};
inline const Rule kViewDTypeSameWidth{{
    .id = "view-dtype.same-width",
    .statement = "If the element sizes are equal, the result is a view in the layout of `self` "
                 "that reads the bytes of each element as `dtype`.",
    .decides = kDecidesView,
}};
inline const Rule kViewDTypeRows{{
    .id = "view-dtype.rows",
    .statement = "If the element sizes differ, the result is a view in which each row along the "
                 "last dimension covers the same bytes as before, cut into elements of `dtype`. "
                 "Numbers are little-endian, and a `bool` whose byte is above 1 is open.",
    .decides = kDecidesView,
}};

// The checks of `as_strided` that need no storage. Returns the layout asked for.
Layout check_as_strided(const Layout& input, const Dims& size, const Dims& stride,
                        std::optional<int64_t> storage_offset);
// The remaining ones.
void check_in_storage(const Tensor& view);

// For element sizes that differ.
void check_view_dtype(const Tensor& self, DType dtype);

}  // namespace stridewise::spec
