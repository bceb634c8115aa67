// New tensors: their storage, and the limits on their sizes and strides.
#pragma once

#include "spec/rule.h"

namespace stridewise::spec {

inline const Rule kNewStorage{{
    .id = "new.storage",
    .statement = "The result lies at offset 0 of a storage that no other tensor shares, even if it "
                 "is empty.",
    .decides = {Aspect::Aliasing},
}};
inline const Rule kNewUnwritten{{
    .id = "new.unwritten",
    .statement = "The value of an element that was never written is open.",
    .decides = {Aspect::Values},
}};
inline const Rule kNewStridesFit{{
    .id = "new.strides-fit",
    .statement = "Every stride that is worked out for a new layout fits in int64, even if the "
                 "tensor is empty.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "Stride calculation overflowed"},
}};
inline const Rule kNewSpanFits{{
    .id = "new.span-fits",
    .statement = "The bytes from the first element of a new strided tensor to its last fit in "
                 "int64. A negative stride that would be followed counts as too long.",
    .error = {ErrorType::RuntimeError,
              "Storage size calculation overflowed with sizes={} and strides={}"},
}};
inline const Rule kNewNegativeStride{{
    .id = "new.negative-stride",
    .statement = "A negative stride that addresses nothing is replaced by the next dimension's "
                 "stride times its size (0 counted as 1), or by 1 in last place.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides, Aspect::Refusals},
}};

inline const Rule kEmptyStridedLayout{{
    .id = "empty-strided.layout",
    .statement =
        "The result has exactly the given dtype, sizes and strides, gaps and overlaps included.",
    .decides = kDecidesStrides | Aspects{Aspect::Shape},
}};
inline const Rule kEmptyStridedRank{{
    .id = "empty-strided.rank",
    .statement = "There is one stride for each size.",
    .error = {ErrorType::RuntimeError,
              "dimensionality of sizes ({}) must match dimensionality of strides ({})"},
}};

inline const Rule kLikeShape{{
    .id = "like.shape",
    .statement = "The result has the sizes of `self`, and its dtype unless `dtype` is given. No "
                 "element of `self` is read.",
    .decides = {Aspect::Shape},
}};
inline const Rule kLikeConstant{{
    .id = "like.constant",
    .statement =
        "Every element is 0 for `zeros_like`, 1 for `ones_like` and `fill_value` for `full_like`.",
    .decides = {Aspect::Values},
}};

// That `sizes` with no gaps, from `offset` on, fit in a storage.
void check_packed_bytes(const Dims& sizes, int64_t offset, DType dtype);
// `row_major`, if its strides fit.
Layout check_row_major(const Dims& sizes);
void replace_negative_strides(Layout& layout);

// The layout of a new tensor that is given its strides.
Layout check_strided(const Dims& sizes, const Dims& strides, DType dtype);
Layout check_empty_strided(const Dims& sizes, const Dims& strides, DType dtype);

}  // namespace stridewise::spec
