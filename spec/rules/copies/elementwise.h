// Broadcasting, type promotion, and the values and output layout of `neg` and `add`.
#pragma once

#include <span>

#include "spec/rule.h"
#include "spec/tensor.h"

namespace stridewise::spec {

inline const Rule kBroadcastSizes{{
    .id = "broadcast.sizes",
    .statement = "Counted from the last dimension, two sizes are equal or one of them is 1 or "
                 "missing. That operand is then repeated to the other's size.",
    .error = {ErrorType::RuntimeError,
              "The size of tensor a ({}) must match the size of tensor b ({}) at non-singleton "
              "dimension {}"},
}};

inline const Rule kPromoteSameKind{{
    .id = "promote.same-kind",
    .statement =
        "Two dtypes of one kind (bool, integer, floating, complex), or a floating and a complex "
        "one, give the narrowest dtype that holds both. Operands are converted to it first.",
    .decides = {Aspect::Shape},
}};
inline const Rule kPromoteWiderKind{{
    .id = "promote.wider-kind",
    .statement = "`bool` or an integer dtype with one of a wider kind gives that other dtype, "
                 "however narrow. Operands are converted to it first.",
    .scope = Scope::Convention,
    .decides = kDecidesElements | Aspects{Aspect::Refusals},
}};
inline const Rule kPromoteRankZero{{
    .id = "promote.rank-zero",
    .statement = "Beside a tensor with dimensions, a tensor of rank 0 decides the dtype only if it "
                 "is of a wider kind. A complex one then makes a floating tensor complex at that "
                 "tensor's precision.",
    .scope = Scope::Convention,
    .decides = kDecidesElements | Aspects{Aspect::Refusals},
}};

inline const Rule kNegElements{{
    .id = "neg.elements",
    .statement = "The result has the sizes and dtype of `self`, with each element negated. "
                 "Integers wrap, and a floating 0 changes sign.",
    .decides = kDecidesElements,
}};
inline const Rule kNegNotBool{{
    .id = "neg.not-bool",
    .statement = "The dtype is not `bool`.",
    .scope = Scope::Convention,
    .error = {ErrorType::NotImplementedError,
              "Negation, the `-` operator, on a bool tensor is not supported. If you are trying to "
              "invert a mask, use the `~` or `logical_not()` operator instead."},
}};
inline const Rule kNegOutDType{{
    .id = "neg.out-dtype",
    .statement = "`out` has the dtype of `self`.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "Found dtype {} but expected {}"},
}};
inline const Rule kAddElements{{
    .id = "add.elements",
    .statement = "Each element is the sum of the two broadcast elements, rounded to nearest in "
                 "their common dtype. Integers wrap.",
    .decides = kDecidesElements,
}};
inline const Rule kAddBools{{
    .id = "add.bools",
    .statement = "The sum of two bools is true if either is.",
    .scope = Scope::Convention,
    .decides = kDecidesElements | Aspects{Aspect::Refusals},
}};
inline const Rule kAddComplexParts{{
    .id = "add.complex-parts",
    .statement = "Real and imaginary parts are added apart, so an infinity or NaN in one part of "
                 "`other` does not reach the other part.",
    .decides = {Aspect::Values},
}};
inline const Rule kAddOutKind{{
    .id = "add.out-kind",
    .statement =
        "The kind of `out` is no narrower than that of the sum, which is converted to its dtype.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
    .error = {ErrorType::RuntimeError,
              "result type {} can't be cast to the desired output type {}"},
}};
inline const Rule kElementwiseComplexZero{{
    .id = "elementwise.complex-zero",
    .statement = "A part of a complex result that should be -0 may be +0.",
}};

inline const Rule kElementwiseContiguous{{
    .id = "elementwise.contiguous",
    .statement = "If the operands have equal sizes and are all contiguous, the result is in "
                 "`contiguous_format`.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kElementwiseChannelsLast{{
    .id = "elementwise.channels-last",
    .statement = "Otherwise, if they have equal sizes and are all contiguous in `channels_last`, "
                 "so is the result. `channels_last_3d` has no such rule.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kElementwiseDense{{
    .id = "elementwise.dense",
    .statement = "Otherwise, if they are dense and have equal sizes and equal strides, the result "
                 "has those strides.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kElementwisePermutation{{
    .id = "elementwise.permutation",
    .statement = "Otherwise the result has no gaps, and its dimensions are in order by the strides "
                 "of the broadcast operands, `self` first. A size of 0 counts as 1 only if that "
                 "order is row-major.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kElementwiseConverted{{
    .id = "elementwise.converted",
    .statement = "An operand that is not of the common dtype counts with the layout of its copy in "
                 "`preserve_format`, in which its gaps and its strides of 0 are gone.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};

Dims check_broadcast(const Dims& left, const Dims& right);

DType promote(DType left, DType right);

// The sizes and the dtype of a sum. The latter throws `Unsupported` where it would be a complex
// dtype of 16-bit parts.
Dims check_add_sizes(const Tensor& self, const Tensor& other, const Tensor* out);
DType check_add_dtype(const Tensor& self, const Tensor& other, const Tensor* out);

// The layout of `elementwise.permutation`, for operands of `dtype` that broadcast to `sizes`.
Layout check_permuted_output(const Dims& sizes, std::span<const Layout* const> operands,
                             DType dtype);

}  // namespace stridewise::spec
