// The rules of `select`, `unbind`, `narrow` and `slice` on a nested tensor.
#pragma once

#include "spec/rules/nested/layouts.h"
#include "spec/rules/views/ranges.h"

namespace stridewise::spec {

inline const Rule kNestedSelectComponent{{
    .id = "nested-select.component",
    .statement = "On the batch, the result is component `index`, as a dense view. A negative index "
                 "counts from the end.",
    .decides = kDecidesView,
}};
inline const Rule kNestedSelectEach{{
    .id = "nested-select.each",
    .statement = "On any other dimension, the result is the nested view of the `select` of each "
                 "component.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedSelectNegativeDim{{
    .id = "nested-select.negative-dim",
    .statement = "A negative `dim` counts from the end here too, in both layouts.",
    .decides = kDecidesContents | Aspects{Aspect::Refusals},
}};
inline const Rule kNestedSelectNotEmpty{{
    .id = "nested-select.not-empty",
    .statement = "In the strided layout the batch is not empty, whatever the dimension.",
    .scope = Scope::Convention,
    .error = {ErrorType::IndexError, "You can only select when the NT is not empty."},
}};
inline const Rule kNestedSelectStridedBatch{{
    .id = "nested-select.strided-batch",
    .statement = "On the batch of a strided tensor, `index` lies in [-batch, batch).",
    .error = {ErrorType::IndexError, "index {} is out of bounds for dimension 0 with size {}"},
}};
inline constexpr ErrorTemplate kOutsideComponent{
    ErrorType::IndexError,
    "index {} is out of bounds for dimension {} of the {}th constituent tensor with size {}"};
inline const Rule kNestedSelectStridedNotNegative{{
    .id = "nested-select.strided-not-negative",
    .statement = "On the other dimensions of a strided tensor, `index` is not negative.",
    .scope = Scope::Convention,
    .error = kOutsideComponent,
}};
inline const Rule kNestedSelectStridedBound{{
    .id = "nested-select.strided-bound",
    .statement = "On the other dimensions of a strided tensor, `index` is below the size of every "
                 "component.",
    .error = kOutsideComponent,
}};
inline const Rule kNestedSelectJaggedBatch{{
    .id = "nested-select.jagged-batch",
    .statement = "On the batch of a jagged tensor, `index` lies in [-batch, batch).",
    .error = {ErrorType::IndexError, "index {} is outside a batch of {} components", true},
}};
inline const Rule kNestedSelectRagged{{
    .id = "nested-select.ragged",
    .statement = "The ragged dimension of a jagged tensor can be selected, which gives a strided "
                 "nested view. A negative index counts from the end of each component.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};
inline const Rule kNestedSelectRaggedBound{{
    .id = "nested-select.ragged-bound",
    .statement = "On the ragged dimension, `index` lies in [-length, length) for every component.",
    .error = {ErrorType::IndexError, "index {} is outside component {}, which has length {}", true},
}};

inline const Rule kNestedUnbindComponents{{
    .id = "nested-unbind.components",
    .statement = "The result is the list of the components, as dense views.",
    .decides = kDecidesView,
}};
inline const Rule kNestedUnbindStridedDim{{
    .id = "nested-unbind.strided-dim",
    .statement = "For a strided tensor `dim` is 0, and is not written from the end.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "NestedTensor can only be unbound along dimension 0 got dimension {} instead."},
}};
inline const Rule kNestedUnbindJaggedDim{{
    .id = "nested-unbind.jagged-dim",
    .statement = "For a jagged tensor `dim` is 0, and is not written from the end.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "unbind(): only supported for NestedTensor on dim=0"},
}};

// A range is what `narrow` or `slice` keeps.

inline const Rule kNestedRangeBatch{{
    .id = "nested-range.batch",
    .statement = "On the batch, `narrow` and `slice` give the nested view of the components whose "
                 "numbers the dense op would keep.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedRangeEach{{
    .id = "nested-range.each",
    .statement =
        "On any other dimension, `narrow` and `slice` give the nested view of the dense op "
        "on each component. Bounds are wrapped, clamped and checked for each.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedRangeBatchEnd{{
    .id = "nested-range.batch-end",
    .statement = "An empty `narrow` may start at the end of the batch, even of an empty one.",
    .decides = {Aspect::Refusals},
}};
inline const Rule kNestedRangeStridedDim{{
    .id = "nested-range.strided-dim",
    .statement = "To narrow in the strided layout, `dim` is one of the tensor's dimensions. The "
                 "batch is written as 0, not from the end.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "narrow(): only dim=0 supported for nested tensors, but got: {}"},
}};
inline const Rule kNestedRangeLength{{
    .id = "nested-range.length",
    .statement = "To narrow in the strided layout, `length` is not negative.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "narrow(): length must be non-negative"},
}};
inline const Rule kNestedRangeAnyDim{{
    .id = "nested-range.any-dim",
    .statement = "`narrow` and `slice` take every dimension in both layouts. PyTorch has only "
                 "`narrow` of a strided batch, and both ops on the regular dimensions of a jagged "
                 "tensor.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};
inline const Rule kNestedRangeJaggedBatch{{
    .id = "nested-range.jagged-batch",
    .statement = "A range of a jagged batch with step 1 and no `lengths` has its values cut to the "
                 "range and its offsets from 0. Any other keeps the values and the last offset, "
                 "and has `lengths`.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kNestedRangeRagged{{
    .id = "nested-range.ragged",
    .statement = "A range of the ragged dimension keeps the values and the last offset, and has "
                 "`lengths`. With a step above 1, which offsets cannot express, it is a strided "
                 "nested tensor.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};

// Neither is negative. The time does not grow with the batch if the dimension is 0.
Position check_strided_select(const StridedNested& self, int64_t dim, int64_t index);
// The row, not negative.
int64_t check_jagged_row(int64_t batch, int64_t index);
void check_ragged_index(const Rows& rows, int64_t index);

// The dimension, not negative.
int64_t check_strided_narrow_dim(int64_t rank, int64_t dim);
// The first component that a `narrow` of a strided batch keeps.
int64_t check_strided_batch_range(int64_t batch, int64_t start, int64_t length);

// These two check what does not depend on the sizes, so that an empty batch is checked too. Each
// returns the dimension, not negative.
int64_t check_nested_narrow(int64_t rank, int64_t dim, int64_t length);
int64_t check_nested_slice(int64_t rank, int64_t dim, int64_t step);

}  // namespace stridewise::spec
