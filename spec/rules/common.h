// Rules and checks that many ops share.
#pragma once

#include "spec/rule.h"

namespace stridewise::spec {

inline const Rule kDimInRange{{
    .id = "dim.in-range",
    .statement = "A dimension argument lies in [-rank, rank). A negative one counts from the end.",
    .error = {ErrorType::IndexError,
              "Dimension out of range (expected to be in range of [{}, {}], but got {})"},
}};
inline const Rule kDimOfScalar{{
    .id = "dim.scalar",
    .statement = "A tensor of rank 0 takes 0 and -1 as dimension arguments, as if it had rank 1.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kSizesNotNegative{{
    .id = "sizes.not-negative",
    .statement = "No size of a new tensor is negative.",
    .error = {ErrorType::RuntimeError, "Trying to create tensor with negative dimension {}: {}"},
}};
inline const Rule kStorageFits{{
    .id = "storage.fits",
    .statement = "The size in bytes of a new storage fits in int64.",
    .error = {ErrorType::RuntimeError, "Storage size calculation overflowed with sizes={}"},
}};

// `dim` as a number in [0, rank); 0 for a tensor of rank 0.
inline int64_t wrap_dim(int64_t dim, int64_t rank) {
  const int64_t count = rank == 0 ? 1 : rank;
  require(dim >= -count && dim < count, kDimInRange, -count, count - 1, dim);
  if (rank == 0) cite(kDimOfScalar);
  return dim < 0 ? dim + count : dim;
}

// The bytes of a tensor with no gaps.
inline int64_t check_allocation(const Dims& sizes, DType dtype) {
  for (const int64_t size : sizes) require(size >= 0, kSizesNotNegative, size, sizes);
  const std::optional<int64_t> count = checked_numel(sizes);
  int64_t bytes = 0;
  require(count && !__builtin_mul_overflow(*count, element_size(dtype), &bytes), kStorageFits,
          sizes);
  return bytes;
}

}  // namespace stridewise::spec
