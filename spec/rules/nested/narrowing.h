// The rules of `nested_narrow`.
#pragma once

#include "spec/op.h"
#include "spec/rules/nested/layouts.h"

namespace stridewise::spec {

inline const Rule kNestedNarrowComponents{{
    .id = "nested-narrow.components",
    .statement =
        "Component i is the view of `self[i]` whose indices along `dim` are `start[i]` and "
        "the `length[i]` - 1 after it. A number, or a list of one, serves every row.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedNarrowBroadcasts{{
    .id = "nested-narrow.broadcasts",
    .statement = "A list for `start` or `length` has one entry, or one for each row.",
    .error = {ErrorType::RuntimeError,
              "When constructing a jagged nested tensor using narrow(), your start and length must "
              "be Tensors that broadcast to input.shape[0]"},
}};
inline const Rule kNestedNarrowLengthNotNegative{{
    .id = "nested-narrow.length-not-negative",
    .statement = "No length is negative.",
    .error = {ErrorType::RuntimeError, "the length for row {} is {}, which is negative", true},
}};
inline const Rule kNestedNarrowInsideRow{{
    .id = "nested-narrow.inside-row",
    .statement = "Each range lies inside its own row. A negative start counts from the end in the "
                 "strided layout, and is outside in the jagged one.",
    .error = {ErrorType::RuntimeError,
              "row {} has length {}, so it has no range of {} that starts at {}", true},
}};

inline const Rule kNestedNarrowJaggedDim{{
    .id = "nested-narrow.jagged-dim",
    .statement = "In the jagged layout `dim` is 1, and is not written from the end.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "jagged layout only supports dim=1"},
}};
inline const Rule kNestedNarrowHasBatch{{
    .id = "nested-narrow.has-batch",
    .statement = "In the jagged layout `self` has a first dimension, which becomes the batch.",
    .error = {ErrorType::IndexError, "a tensor of rank 0 has no rows to narrow", true},
}};
inline const Rule kNestedNarrowHasRows{{
    .id = "nested-narrow.has-rows",
    .statement =
        "In the jagged layout `self` has a second dimension, which becomes the ragged one.",
    .error = {ErrorType::AssertionError,
              "tensor must at least be 2D for the nested narrow op to work"},
}};
inline const Rule kNestedNarrowMergeable{{
    .id = "nested-narrow.mergeable",
    .statement = "In the jagged layout the first two dimensions of `self` can be viewed as one. "
                 "That view is the values.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "view size is not compatible with input tensor's size and stride (at least one "
              "dimension spans across two contiguous subspaces). Use .reshape(...) instead."},
}};
inline const Rule kNestedNarrowEmpty{{
    .id = "nested-narrow.empty",
    .statement = "In the jagged layout `self` may have no rows, or a size of 0 after `dim`.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};
inline const Rule kNestedNarrowHoles{{
    .id = "nested-narrow.holes",
    .statement = "Offset i is i times the row's length plus `start[i]`, the last offset is the end "
                 "of the last range, and the result has `lengths`.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kNestedNarrowAbutting{{
    .id = "nested-narrow.abutting",
    .statement =
        "If the first range runs to its row's end, the rows between are whole and the last "
        "range starts its row, the result has no `lengths`. Its values are cut to the "
        "ranges, and its offsets start at 0.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kNestedNarrowLastGap{{
    .id = "nested-narrow.last-gap",
    .statement = "If the ranges would abut but that the last starts inside its row, the gap before "
                 "it is a hole like any other, and belongs to no component.",
    .decides = kDecidesElements,
}};

inline const Rule kNestedNarrowBatchNumbers{{
    .id = "nested-narrow.batch-numbers",
    .statement = "In the strided layout `start` and `length` are numbers, unless `dim` is a "
                 "dimension of the rows.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "start and length must be integers for the strided layout NT impl"},
}};
inline const Rule kNestedNarrowBatchCopy{{
    .id = "nested-narrow.batch-copy",
    .statement = "In the strided layout `dim` 0 gives a copy: the `narrow` of the batch of the "
                 "`nested_tensor` of the rows of `self`.",
    .scope = Scope::Convention,
    .decides = kDecidesView,
}};
inline const Rule kNestedNarrowStridedView{{
    .id = "nested-narrow.strided-view",
    .statement = "In the strided layout `dim` may be any dimension but the batch, and `self` may "
                 "have any strides. The result is a view.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};

// The range that `nested_narrow` keeps of each row. It refers to the call's arguments.
class RowRanges {
 public:
  // Checks that the lists fit the batch.
  RowRanges(int64_t batch, const IntOrInts& start, const IntOrInts& length);

  // Checks every range. If it `wraps`, a negative start then counts from the end.
  void check_inside(int64_t width, bool wraps);

  int64_t start(int64_t row) const { return start_[row] + (start_[row] < 0 ? wrap_ : 0); }
  int64_t length(int64_t row) const { return length_[row]; }

 private:
  struct Broadcast {
    const int64_t* numbers;
    int64_t step;

    int64_t operator[](int64_t row) const { return numbers[row * step]; }
  };
  static Broadcast broadcast(const IntOrInts& argument, int64_t batch);

  int64_t batch_;
  Broadcast start_;
  Broadcast length_;
  int64_t wrap_ = 0;
};

// For the jagged layout: every check that comes before `kNestedNarrowMergeable`.
RowRanges check_jagged_nested_narrow(const Dims& sizes, int64_t dim, const IntOrInts& start,
                                     const IntOrInts& length);
// The sizes of the values.
Dims merged_sizes(const Dims& sizes);

// For the strided layout: the dimension, not negative. If it is 0, both arguments are numbers.
int64_t check_strided_nested_narrow(const Dims& sizes, int64_t dim, const IntOrInts& start,
                                    const IntOrInts& length);

}  // namespace stridewise::spec
