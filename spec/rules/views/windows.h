// The rules of `diagonal` and `unfold`: the views that trade one dimension for two, or two for one.
#pragma once

#include <utility>

#include "spec/rules/views/result.h"

namespace stridewise::spec {

inline const Rule kDiagonalDistinct{{
    .id = "diagonal.distinct",
    .statement = "`dim1` and `dim2` are different dimensions.",
    .error = {ErrorType::RuntimeError, "diagonal dimensions cannot be identical {}, {}"},
}};
inline const Rule kDiagonalElements{{
    .id = "diagonal.elements",
    .statement = "The result is a view without `dim1` and `dim2`. Its new last dimension runs, in "
                 "order, over the elements whose index in `dim2` is that in `dim1` plus `offset`; "
                 "there may be none.",
    .decides = kDecidesView,
}};
inline const Rule kDiagonalMissed{{
    .id = "diagonal.missed",
    .statement = "A diagonal of length 0 keeps the storage offset of `self`.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};

inline const Rule kUnfoldSizeNotNegative{{
    .id = "unfold.size-not-negative",
    .statement = "`size` is not negative.",
    .error = {ErrorType::RuntimeError, "size is {} but must be >= 0"},
}};
inline const Rule kUnfoldSizeFits{{
    .id = "unfold.size-fits",
    .statement = "`size` is at most the size of `dimension`, or 1 for rank 0.",
    .error = {ErrorType::RuntimeError,
              "maximum size for tensor at dimension {} is {} but size is {}"},
}};
inline const Rule kUnfoldStepPositive{{
    .id = "unfold.step-positive",
    .statement = "`step` is at least 1.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "step is {} but must be > 0"},
}};
inline const Rule kUnfoldElements{{
    .id = "unfold.elements",
    .statement = "The result is a view in which `dimension` counts the windows that fit, and a new "
                 "last dimension has size `size`. Index j of window i is index i * `step` + j of "
                 "`self`.",
    .decides = kDecidesView,
}};
inline const Rule kUnfoldScalar{{
    .id = "unfold.scalar",
    .statement = "A tensor of rank 0 gives one window alone: the shape (`size`), with stride 1.",
    .scope = Scope::Convention,
    .decides = {Aspect::Shape, Aspect::AllStrides},
}};

// The two dimensions, neither negative.
inline std::pair<int64_t, int64_t> check_diagonal(int64_t rank, int64_t dim1, int64_t dim2) {
  const int64_t first = wrap_dim(dim1, rank);
  const int64_t second = wrap_dim(dim2, rank);
  require(first != second, kDiagonalDistinct, dim1, dim2);
  return {first, second};
}

// The dimension, not negative.
inline int64_t check_unfold(const Dims& sizes, int64_t dimension, int64_t size, int64_t step) {
  const int64_t dim = wrap_dim(dimension, std::ssize(sizes));
  const int64_t longest = sizes.empty() ? 1 : sizes[dim];
  require(size >= 0, kUnfoldSizeNotNegative, size);
  require(size <= longest, kUnfoldSizeFits, dim, longest, size);
  require(step > 0, kUnfoldStepPositive, step);
  return dim;
}

inline Layout unfolded_scalar(const Layout& input, int64_t size) {
  cite(kUnfoldScalar);
  return {{size}, {1}, input.offset};
}

}  // namespace stridewise::spec
