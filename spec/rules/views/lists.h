// The rules of `unbind`, `split`, `chunk` and `item_at`: lists of views.
#pragma once

#include "spec/rules/views/result.h"

namespace stridewise::spec {

inline const Rule kUnbindHasDims{{
    .id = "unbind.has-dims",
    .statement = "`self` has at least one dimension.",
    .error = {ErrorType::IndexError, "Dimension specified as 0 but tensor has no dimensions"},
}};
inline const Rule kUnbindItems{{
    .id = "unbind.items",
    .statement = "The result has one item for each index i of `dim`: the view `select(dim, i)`.",
    .decides = kDecidesView,
}};

inline const Rule kSplitHasDims{{
    .id = "split.has-dims",
    .statement = "`self` has at least one dimension.",
    .error = {ErrorType::RuntimeError, "split expects at least a 1-dimensional tensor"},
}};
inline const Rule kSplitSizeNotNegative{{
    .id = "split.size-not-negative",
    .statement = "A single `split_size` is not negative.",
    .error = {ErrorType::RuntimeError,
              "split expects split_size be non-negative, but got split_size={}"},
}};
inline const Rule kSplitSizeNotZero{{
    .id = "split.size-not-zero",
    .statement = "A single `split_size` is 0 only if the dimension has size 0.",
    .error = {ErrorType::RuntimeError,
              "split_size can only be 0 if dimension size is 0, but got dimension size of {}"},
}};
inline const Rule kSplitEqualPieces{{
    .id = "split.equal-pieces",
    .statement = "A single `split_size` gives the views of consecutive ranges of that length that "
                 "cover `dim`. The last is shorter if fewer indices are left.",
    .decides = kDecidesView,
}};
inline const Rule kSplitEmptyDim{{
    .id = "split.empty-dim",
    .statement = "A single `split_size` cuts a dimension of size 0 into one empty piece.",
    .scope = Scope::Convention,
    .decides = {Aspect::Shape, Aspect::Refusals},
}};
inline const Rule kSplitLengthsNotNegative{{
    .id = "split.lengths-not-negative",
    .statement = "No entry of a list of lengths is negative.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "split_with_sizes expects split_sizes have only non-negative entries, but got "
              "split_sizes={}"},
}};
inline const Rule kSplitSumFits{{
    .id = "split.sum-fits",
    .statement = "The sum of a list of lengths fits in int64: it never wraps around.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "split(): the lengths {} add up to more than int64 holds",
              true},
}};
inline const Rule kSplitLengthsCover{{
    .id = "split.lengths-cover",
    .statement = "A list of lengths adds up to the size of `dim`.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "split_with_sizes expects split_sizes to sum exactly to {} (input tensor's size at "
              "dimension {}), but got split_sizes={}"},
}};
inline const Rule kSplitListedPieces{{
    .id = "split.listed-pieces",
    .statement = "A list of lengths gives the views of consecutive ranges of `dim` with those "
                 "lengths. Any may be 0.",
    .decides = kDecidesView,
}};
inline const Rule kSplitNoPieces{{
    .id = "split.no-pieces",
    .statement = "An empty list of lengths cuts a dimension of size 0 into no pieces.",
    .scope = Scope::Convention,
    .decides = {Aspect::Shape, Aspect::Refusals},
}};

inline const Rule kChunkHasDims{{
    .id = "chunk.has-dims",
    .statement = "`self` has at least one dimension.",
    .error = {ErrorType::RuntimeError, "chunk expects at least a 1-dimensional tensor"},
}};
inline const Rule kChunkCountPositive{{
    .id = "chunk.count-positive",
    .statement = "`chunks` is at least 1.",
    .error = {ErrorType::RuntimeError, "chunk expects `chunks` to be greater than 0, got: {}"},
}};
inline const Rule kChunkPieces{{
    .id = "chunk.pieces",
    .statement = "The result is the `split` by the least length of which `chunks` pieces would "
                 "cover `dim`. So there may be fewer than `chunks` pieces.",
    .decides = kDecidesView,
}};
inline const Rule kChunkEmptyDim{{
    .id = "chunk.empty-dim",
    .statement = "A dimension of size 0 gives `chunks` empty pieces.",
    .scope = Scope::Convention,
    .decides = {Aspect::Shape, Aspect::Refusals},
}};

inline const Rule kItemAtInRange{{
    .id = "item-at.in-range",
    .statement = "`index` lies in [-length, length). A negative one counts from the end.",
    .error = {ErrorType::IndexError, "index {} is out of range for a list of {} tensors", true},
}};
inline const Rule kItemAtItem{{
    .id = "item-at.item",
    .statement = "The result is the tensor at `index`, on the same storage and in the same layout.",
    .decides = kDecidesView,
}};

// Each returns the dimension or the index, not negative.
int64_t check_unbind(const Dims& sizes, int64_t dim);
int64_t check_split(const Dims& sizes, int64_t split_size, int64_t dim);
int64_t check_split(const Layout& input, const Dims& lengths, int64_t dim);
int64_t check_chunk(const Dims& sizes, int64_t chunks, int64_t dim);
int64_t check_item_at(int64_t length, int64_t index);

}  // namespace stridewise::spec
