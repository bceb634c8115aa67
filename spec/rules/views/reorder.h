// The rules of `alias`, `transpose`, `permute` and `movedim`: the ops that keep every dimension.
#pragma once

#include "spec/op.h"
#include "spec/rules/views/result.h"

namespace stridewise::spec {

inline const Rule kAliasElements{{
    .id = "alias.elements",
    .statement = "The result is a view with the sizes, strides and offset of `self`.",
    .decides = kDecidesView,
}};

inline const Rule kTransposeElements{{
    .id = "transpose.elements",
    .statement = "The result is a view in which the indices of `dim0` and `dim1` change places. "
                 "They may be the same dimension.",
    .decides = kDecidesView,
}};

inline const Rule kPermuteLength{{
    .id = "permute.length",
    .statement = "`dims` has one entry for each dimension of `self`.",
    .error = {ErrorType::RuntimeError,
              "permute(sparse_coo): number of dimensions in the tensor input does not match the "
              "length of the desired ordering of dimensions i.e. input.dim() = {} is not equal to "
              "len(dims) = {}"},
}};
inline const Rule kPermuteDistinct{{
    .id = "permute.distinct",
    .statement = "No dimension appears twice in `dims`.",
    .error = {ErrorType::RuntimeError, "permute(): duplicate dims are not allowed."},
}};
inline const Rule kPermuteElements{{
    .id = "permute.elements",
    .statement = "The result is a view whose dimension i is dimension `dims[i]` of `self`.",
    .decides = kDecidesView,
}};

inline const Rule kMovedimSameKind{{
    .id = "movedim.same-kind",
    .statement = "`source` and `destination` are both numbers or both lists.",
    .scope = Scope::Convention,
    .error = {ErrorType::TypeError, "movedim(): give two numbers or two lists", true},
}};
inline const Rule kMovedimSameLength{{
    .id = "movedim.same-length",
    .statement = "`source` and `destination` are equally long.",
    .error = {ErrorType::RuntimeError,
              "movedim: Invalid source or destination dims: source ({} dims) should contain the "
              "same number of dims as destination ({} dims)"},
}};
inline const Rule kMovedimDistinct{{
    .id = "movedim.distinct",
    .statement = "No dimension appears twice in `source`, nor twice in `destination`.",
    .error = {ErrorType::RuntimeError, "movedim: repeated dim in `{}` ({})"},
}};
inline const Rule kMovedimElements{{
    .id = "movedim.elements",
    .statement = "The result is a view whose dimension `destination[i]` is dimension `source[i]` "
                 "of `self`. The other dimensions fill the other places, in their old order.",
    .decides = kDecidesView,
}};

// `dims` with none negative.
Dims check_permute(int64_t rank, const Dims& dims);

// Two equally long lists with no negative entry; empty for rank 0.
struct Moves {
  Dims source;
  Dims destination;
};
Moves check_movedim(int64_t rank, const IntOrInts& source, const IntOrInts& destination);

}  // namespace stridewise::spec
