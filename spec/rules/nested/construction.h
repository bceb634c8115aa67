// The rules of `nested_tensor` and `nested_tensor_from_jagged`.
#pragma once

#include "spec/rules/nested/layouts.h"

namespace stridewise::spec {

inline const Rule kNestedTensorComponents{{
    .id = "nested-tensor.components",
    .statement = "Component i has the sizes and the elements of `tensors[i]`, on one new storage.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedTensorStridedRanks{{
    .id = "nested-tensor.strided-ranks",
    .statement = "In the strided layout all of `tensors` have one rank. Any sizes may differ.",
    .error = {ErrorType::RuntimeError,
              "All Tensors given to nested_tensor must have the same dimension. Found dimension {} "
              "for Tensor at index {} and dimension {} for Tensor at index {}."},
}};
inline const Rule kNestedTensorFirstDType{{
    .id = "nested-tensor.first-dtype",
    .statement = "In the strided layout each tensor is converted straight to the dtype of the "
                 "first.",
    .scope = Scope::Convention,
    .decides = kDecidesElements | Aspects{Aspect::Refusals},
}};
inline const Rule kNestedTensorNone{{
    .id = "nested-tensor.none",
    .statement = "No tensors give, in the strided layout, an empty batch of float32 and of rank 1.",
    .scope = Scope::Convention,
    .decides = {Aspect::Shape, Aspect::Refusals},
}};
inline const Rule kNestedTensorJaggedNotEmpty{{
    .id = "nested-tensor.jagged-not-empty",
    .statement = "In the jagged layout `tensors` is not empty.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "Cannot construct a nested tensor from an empty tensor list"},
}};
inline const Rule kNestedTensorJaggedDTypes{{
    .id = "nested-tensor.jagged-dtypes",
    .statement = "In the jagged layout all of `tensors` have one dtype.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "When constructing a nested tensor, all tensors in list must have the same dtype"},
}};
inline const Rule kNestedTensorJaggedRanks{{
    .id = "nested-tensor.jagged-ranks",
    .statement = "In the jagged layout all of `tensors` have one rank.",
    .error = {ErrorType::RuntimeError,
              "When constructing a nested tensor, all tensors in list must have the same dim"},
}};
inline const Rule kNestedTensorJaggedHasDims{{
    .id = "nested-tensor.jagged-has-dims",
    .statement = "In the jagged layout `tensors` have at least one dimension.",
    .error = {ErrorType::RuntimeError,
              "Cannot construct a nested tensor from a list of zero-dim tensors"},
}};
inline const Rule kNestedTensorOneRaggedDim{{
    .id = "nested-tensor.one-ragged-dim",
    .statement =
        "In the jagged layout the sizes of `tensors` differ in at most one dimension. That "
        "is the ragged one; if none differs, the first is.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "Cannot represent given tensor list as a nested tensor with the jagged layout. Note "
              "that the jagged layout only allows for a single ragged dimension. For example: (B, "
              "*, D_0, D_1, ..., D_N), with ragged * dim."},
}};
inline const Rule kNestedTensorLaterRaggedDim{{
    .id = "nested-tensor.later-ragged-dim",
    .statement = "The ragged dimension of the jagged layout need not be the first of `tensors`.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kJaggedConcatenated{{
    .id = "jagged.concatenated",
    .statement = "New values are the `cat` of the components along the ragged dimension, so they "
                 "are channels-last if all components look so. The offsets start at 0, and there "
                 "are no lengths.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};

inline const Rule kFromJaggedComponents{{
    .id = "from-jagged.components",
    .statement = "Component i is the view of the first dimension of `values` that starts at "
                 "`offsets[i]`. It is `lengths[i]` long or, without `lengths`, ends at "
                 "`offsets[i + 1]`.",
    .decides = kDecidesContents,
}};
inline const Rule kFromJaggedLayout{{
    .id = "from-jagged.layout",
    .statement = "The result keeps `values`, `offsets` and `lengths` as they are given. Each "
                 "component has the strides of `values`.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kFromJaggedLengthsCount{{
    .id = "from-jagged.lengths-count",
    .statement = "`lengths` has one entry fewer than `offsets`.",
    .scope = Scope::Convention,
    .error = {ErrorType::AssertionError,
              "offsets and lengths batch sizes must match: offsets.shape[0] - 1 = {}, "
              "lengths.shape[0] = {}"},
}};
inline const Rule kFromJaggedHasDims{{
    .id = "from-jagged.has-dims",
    .statement = "`values` has at least one dimension.",
    .error = {ErrorType::IndexError, "the values of a jagged tensor need a dimension", true},
}};
inline const Rule kFromJaggedHasOffsets{{
    .id = "from-jagged.has-offsets",
    .statement = "`offsets` has one entry more than the batch has components, so at least one.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "even an empty batch needs one offset", true},
}};
inline const Rule kFromJaggedOffsetsInside{{
    .id = "from-jagged.offsets-inside",
    .statement = "Every offset lies in [0, n], where n is the first size of `values`.",
    .error = {ErrorType::RuntimeError, "offset {} is {}, outside the {} values", true},
}};
inline const Rule kFromJaggedLengthsInside{{
    .id = "from-jagged.lengths-inside",
    .statement = "No component has a negative length or ends past the values. Without `lengths`, "
                 "that means that the offsets never fall.",
    .error = {ErrorType::RuntimeError,
              "component {} starts at {} and has length {}, which is no range of the {} values",
              true},
}};

// Each checks the arguments of `nested_tensor` in one layout.
DType check_strided_list(const TensorList& tensors);
// The ragged dimension, which counts the batch.
int64_t check_jagged_list(const TensorList& tensors);

void check_from_jagged(const Dims& values, const Rows& rows);

}  // namespace stridewise::spec
