// The rules of `to_padded_tensor` and `padded_to_jagged`.
#pragma once

#include "spec/rules/nested/layouts.h"
#include "spec/scalar.h"

namespace stridewise::spec {

inline const Rule kPaddedElements{{
    .id = "padded.elements",
    .statement =
        "The result is dense and on a new storage. Its row i has the elements of component "
        "i at their own indices, and `padding` at every other.",
    .decides = kDecidesContents,
}};
inline const Rule kPaddedWidth{{
    .id = "padded.width",
    .statement =
        "Without `output_size`, the first size is the batch, and each other is the largest "
        "that a component has in that dimension.",
    .decides = {Aspect::Shape},
}};
inline const Rule kPaddedNoComponents{{
    .id = "padded.no-components",
    .statement = "A strided nested tensor of no components has no regular sizes. Without "
                 "`output_size`, every size of its result is 0.",
    .scope = Scope::Convention,
    .decides = {Aspect::Shape},
}};
inline const Rule kPaddedOutputSize{{
    .id = "padded.output-size",
    .statement = "With `output_size`, the result has those sizes.",
    .decides = {Aspect::Shape},
}};
inline const Rule kPaddedWider{{
    .id = "padded.wider",
    .statement =
        "`output_size` may lengthen the batch and the regular dimensions too. What it adds "
        "is padding.",
    .scope = Scope::Convention,
    .decides = {Aspect::Shape, Aspect::Refusals},
}};
inline const Rule kPaddedTruncates{{
    .id = "padded.truncates",
    .statement = "`output_size` may shorten the ragged dimension of a jagged tensor. Longer "
                 "components lose their ends.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kPaddedRank{{
    .id = "padded.rank",
    .statement = "`output_size` has one entry for each dimension, the batch included.",
    .error = {ErrorType::RuntimeError,
              "Length of output_size does not match NestedTensor dims. Broadcasting is not "
              "supported."},
}};
inline const Rule kPaddedLongEnough{{
    .id = "padded.long-enough",
    .statement = "`output_size` shortens no dimension but the ragged one of a jagged tensor.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "Value in output_size is less than NestedTensor padded size. Truncation is not "
              "supported."},
}};
inline const Rule kPaddedSizesFit{{
    .id = "padded.sizes-fit",
    .statement = "No size of the result is negative, and its strides and its bytes fit in int64.",
    .error = {ErrorType::RuntimeError, "no tensor can have the padded sizes {}", true},
}};
inline const Rule kPaddedStrides{{
    .id = "padded.strides",
    .statement = "The result is row-major, at offset 0. For a jagged tensor that holds once the "
                 "ragged dimension is swapped with dimension 1.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kPaddedHoles{{
    .id = "padded.holes",
    .statement = "A jagged tensor with `lengths` can be padded. Nothing of a hole reaches the "
                 "result.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};
inline const Rule kPaddedAllEmpty{{
    .id = "padded.all-empty",
    .statement = "A strided nested tensor can be padded even if every component is empty.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};

inline const Rule kPaddingExactInteger{{
    .id = "padding.exact-integer",
    .statement = "An integer pads an int64 tensor exactly, even one that float64 cannot hold.",
    .decides = {Aspect::Values, Aspect::Refusals},
}};
inline const Rule kPaddingConverted{{
    .id = "padding.converted",
    .statement =
        "A real `padding` that the dtype does not hold is converted to it from float64. If it "
        "is out of range, a strided tensor refuses it as `fill_` would, provided that "
        "something is padded; a jagged one converts it as `to` would.",
    .scope = Scope::Convention,
    .decides = {Aspect::Values, Aspect::Refusals},
}};
inline const Rule kPaddingSaturates{{
    .id = "padding.saturates",
    .statement = "An infinity pads a jagged tensor of integers or bools with the greatest or the "
                 "least value of the dtype.",
    .scope = Scope::Convention,
    .decides = {Aspect::Values, Aspect::Refusals},
}};
inline const Rule kPaddingComplex{{
    .id = "padding.complex",
    .statement = "A complex tensor can be padded in both layouts, and with a complex number.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};
inline const Rule kPaddingReal{{
    .id = "padding.real",
    .statement = "`padding` is a complex number only if the tensor is complex.",
    .scope = Scope::Convention,
    .error = {ErrorType::TypeError, "a tensor of {} cannot be padded with a complex number", true},
}};

inline const Rule kUnpaddedExists{{
    .id = "unpadded.exists",
    .statement = "A padded tensor can be turned back into a jagged one. PyTorch has no public op "
                 "for this.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};
inline const Rule kUnpaddedComponents{{
    .id = "unpadded.components",
    .statement = "Component i has the first `lengths[i]` entries of `self[i]`, on a new storage.",
    .decides = kDecidesContents,
}};
inline const Rule kUnpaddedLayout{{
    .id = "unpadded.layout",
    .statement = "The values are row-major, the offsets start at 0, and there are no lengths.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kUnpaddedHasRows{{
    .id = "unpadded.has-rows",
    .statement = "`self` has at least two dimensions: the batch and the padded one.",
    .error = {ErrorType::RuntimeError, "a padded tensor needs two dimensions, but this has {}",
              true},
}};
inline const Rule kUnpaddedLengthsCount{{
    .id = "unpadded.lengths-count",
    .statement = "`lengths` has one entry for each row.",
    .error = {ErrorType::RuntimeError, "there are {} lengths for {} rows", true},
}};
inline const Rule kUnpaddedLengthsInside{{
    .id = "unpadded.lengths-inside",
    .statement = "Each length lies in [0, n], where n is the second size of `self`.",
    .error = {ErrorType::RuntimeError, "the length for row {} is {}, outside [0, {}]", true},
}};

// What `to_padded_tensor` must make.
struct Padded {
  Dims sizes;
  Scalar padding;  // Still to be converted to the dtype, with no range check.
};

// In both, `longest` is the sizes that `padded.width` gives.
// `uneven` says that some component is smaller than that.
Padded check_strided_padding(DType dtype, const Dims& longest, bool uneven, const Scalar& padding,
                             const std::optional<Dims>& output_size);
Padded check_jagged_padding(DType dtype, const Dims& longest, int64_t ragged_dim,
                            const Scalar& padding, const std::optional<Dims>& output_size);

// The sizes of the values.
Dims check_padded_to_jagged(const Dims& sizes, const Dims& lengths);

}  // namespace stridewise::spec
