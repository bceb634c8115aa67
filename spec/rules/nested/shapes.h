// The rules of `alias`, `transpose`, `unsqueeze`, `view` and `reshape` on a nested tensor.
#pragma once

#include <utility>

#include "spec/rules/nested/layouts.h"

namespace stridewise::spec {

inline const Rule kNestedAliasComponents{{
    .id = "nested-alias.components",
    .statement = "The result has the components of `self`, on the same storage. For a jagged "
                 "tensor PyTorch calls this `detach`.",
    .decides = kDecidesView,
}};

inline const Rule kNestedTransposeEach{{
    .id = "nested-transpose.each",
    .statement = "The result is the nested view of the `transpose` of each component. A ragged "
                 "dimension stays ragged in its new place.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedTransposeSameDim{{
    .id = "nested-transpose.same-dim",
    .statement = "A dimension other than the batch may be swapped with itself, which changes "
                 "nothing.",
    .decides = {Aspect::Refusals},
}};
inline const Rule kNestedTransposeStridedBatch{{
    .id = "nested-transpose.strided-batch",
    .statement = "The batch of a strided tensor is not swapped with another dimension.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "Nested tensor dimension 0 cannot be transposed"},
}};
inline const Rule kNestedTransposeBatchItself{{
    .id = "nested-transpose.batch-itself",
    .statement = "The batch of a strided tensor is not swapped with itself either.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "the batch of a nested tensor cannot be transposed", true},
}};
inline const Rule kNestedTransposeBatchRagged{{
    .id = "nested-transpose.batch-ragged",
    .statement = "The batch of a jagged tensor is not swapped with the ragged dimension.",
    .scope = Scope::Convention,
    .error = {ErrorType::ValueError,
              "Transpose is not supported on the batch dimension for jagged NT"},
}};
inline const Rule kNestedTransposeJaggedBatch{{
    .id = "nested-transpose.jagged-batch",
    .statement = "The batch of a jagged tensor is not swapped with a regular dimension, nor with "
                 "itself.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "transpose(): not supported for NestedTensor on dim=0"},
}};

inline const Rule kNestedUnsqueezeEach{{
    .id = "nested-unsqueeze.each",
    .statement = "The result is the nested view of the `unsqueeze` of each component.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedUnsqueezeStridedBatch{{
    .id = "nested-unsqueeze.strided-batch",
    .statement = "No dimension is put before the batch of a strided tensor.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "unsqueeze(): For nested tensors, unsqueezing dimension 0 is not supported at the "
              "moment if you need this feature, please open an issue on github describing your use "
              "case."},
}};
inline const Rule kNestedUnsqueezeJaggedBatch{{
    .id = "nested-unsqueeze.jagged-batch",
    .statement = "No dimension is put before the batch of a jagged tensor.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "unsqueeze(): not supported for NestedTensor on dim=0"},
}};

inline const Rule kNestedViewEach{{
    .id = "nested-view.each",
    .statement = "The first size of the new shape is the batch. The result is the nested view of "
                 "the `view` of each component in the other sizes.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedViewKeeps{{
    .id = "nested-view.keeps",
    .statement = "For a strided tensor, -1 does not infer a size: it keeps the one that each "
                 "component has in that place.",
    .scope = Scope::Convention,
    .decides = {Aspect::Shape, Aspect::Refusals},
}};
inline const Rule kNestedViewSizesFit{{
    .id = "nested-view.sizes-fit",
    .statement =
        "For a strided tensor, the sizes of no component multiply past int64 before they meet a 0.",
    .error = {ErrorType::RuntimeError, "the shape {} is too large for int64", true},
}};
inline const Rule kNestedViewHasBatch{{
    .id = "nested-view.has-batch",
    .statement = "For a strided tensor, the new shape has at least one size.",
    .error = {ErrorType::RuntimeError, "shape '[]' is invalid for a nested tensor"},
}};
inline const Rule kNestedViewNotEmpty{{
    .id = "nested-view.not-empty",
    .statement = "For a strided tensor, the batch is not empty.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "empty nested tensor cannot be reshaped"},
}};
inline const Rule kNestedViewSameBatch{{
    .id = "nested-view.same-batch",
    .statement = "For a strided tensor, the first size is the batch itself, not -1.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "{0}: For now nested {0} cannot change or infer the implicit batch dimension"},
}};
inline const Rule kNestedViewNotNegative{{
    .id = "nested-view.not-negative",
    .statement = "For a strided tensor, no size is below -1.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "invalid shape dimension {}"},
}};
inline const Rule kNestedViewOneKept{{
    .id = "nested-view.one-kept",
    .statement = "If the rank of a strided tensor grows, at most one of the old places and one of "
                 "the new holds a -1. Otherwise any number may.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "only one dimension can be inferred"},
}};
inline const Rule kNestedViewNothingToKeep{{
    .id = "nested-view.nothing-to-keep",
    .statement =
        "No -1 stands past the old rank of a strided tensor, where it has no size to keep.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "nested tensor does not infer shape"},
}};
inline const Rule kNestedViewSameCount{{
    .id = "nested-view.same-count",
    .statement = "Each component of a strided tensor keeps its number of elements.",
    .error = {ErrorType::RuntimeError, "shape '{}' is invalid for input of size {}"},
}};
inline const Rule kNestedViewRaggedFirst{{
    .id = "nested-view.ragged-first",
    .statement = "The ragged dimension of a jagged tensor is the one right after the batch.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "view(): does not support ragged_idx != 1 except when inp._size == size. inp._size "
              "is ({}) and size is ({})."},
}};
inline const Rule kNestedViewJaggedShape{{
    .id = "nested-view.jagged-shape",
    .statement = "For a jagged tensor, the new shape is the batch or -1, then -1 for the ragged "
                 "dimension, then at least one more size. Those are the shape of a `view` of the "
                 "values behind their first dimension, so one of them may be inferred.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "view(): cannot view shape {} as {}"},
}};

inline const Rule kNestedReshapeEach{{
    .id = "nested-reshape.each",
    .statement = "The new shape is read as in `view`. Each component keeps its elements, in the "
                 "same row-major order.",
    .decides = kDecidesElements,
}};
inline const Rule kNestedReshapeStrided{{
    .id = "nested-reshape.strided",
    .statement = "A strided tensor gives the `view` if every component has one, and otherwise the "
                 "`view` of a packed copy.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides | Aspects{Aspect::Aliasing},
}};
inline const Rule kNestedReshapeJagged{{
    .id = "nested-reshape.jagged",
    .statement =
        "A jagged tensor gives the `view` of its `contiguous`. So it is copied whenever it "
        "is not contiguous, even if a view exists.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides | Aspects{Aspect::Aliasing},
}};

// These return dimensions of the components, not negative.
std::pair<int64_t, int64_t> check_transpose(const StridedNested& self, int64_t dim0, int64_t dim1);
std::pair<int64_t, int64_t> check_transpose(const Jagged& self, int64_t dim0, int64_t dim1);
int64_t check_unsqueeze(const StridedNested& self, int64_t dim);
int64_t check_unsqueeze(const Jagged& self, int64_t dim);

// What does not depend on the components. `op` is "view" or "reshape".
void check_strided_shape(std::string_view op, int64_t batch, const Dims& shape);
// The sizes that `shape` gives a component of `sizes`.
Dims component_shape(const Dims& shape, const Dims& sizes);

// The shape, perhaps with a -1, in which to view the values.
Dims values_shape(const Jagged& self, const Dims& shape);

}  // namespace stridewise::spec
