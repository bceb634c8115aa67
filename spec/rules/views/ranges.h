// The rules of `narrow`, `select` and `slice`: the views of part of one dimension.
#pragma once

#include <algorithm>

#include "spec/rules/views/result.h"

namespace stridewise::spec {

inline const Rule kNarrowHasDims{{
    .id = "narrow.has-dims",
    .statement = "`self` has at least one dimension.",
    .error = {ErrorType::RuntimeError, "narrow() cannot be applied to a 0-dim tensor."},
}};
inline const Rule kNarrowLengthNotNegative{{
    .id = "narrow.length-not-negative",
    .statement = "`length` is not negative.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "narrow(): length must be non-negative."},
}};
inline const Rule kNarrowStartInRange{{
    .id = "narrow.start-in-range",
    .statement = "`start` lies in [-size, size]. A negative one counts from the end.",
    .scope = Scope::Convention,
    .error = {ErrorType::IndexError,
              "start out of range (expected to be in range of [{}, {}], but got {})"},
}};
inline const Rule kNarrowEndInRange{{
    .id = "narrow.end-in-range",
    .statement = "The range ends inside the dimension or at its end. It is never clamped.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "start ({}) + length ({}) exceeds dimension size ({})."},
}};
inline const Rule kNarrowElements{{
    .id = "narrow.elements",
    .statement = "The result is a view in which `dim` has size `length`, and its index i is index "
                 "`start` + i of `self`.",
    .decides = kDecidesView,
}};

inline const Rule kSelectHasDims{{
    .id = "select.has-dims",
    .statement = "`self` has at least one dimension.",
    .error = {ErrorType::IndexError, "select() cannot be applied to a 0-dim tensor."},
}};
inline const Rule kSelectIndexInRange{{
    .id = "select.index-in-range",
    .statement = "`index` lies in [-size, size). A negative one counts from the end.",
    .error = {ErrorType::IndexError,
              "select(): index {} out of range for tensor of size {} at dimension {}"},
}};
inline const Rule kSelectElements{{
    .id = "select.elements",
    .statement = "The result is a view, without dimension `dim`, of the elements whose index in it "
                 "is `index`.",
    .decides = kDecidesView,
}};

inline const Rule kSliceHasDims{{
    .id = "slice.has-dims",
    .statement = "`self` has at least one dimension.",
    .error = {ErrorType::IndexError, "slice() cannot be applied to a 0-dim tensor."},
}};
inline constexpr ErrorTemplate kStepNotPositive{ErrorType::RuntimeError,
                                                "slice step must be positive"};
inline const Rule kSliceStepNotZero{{
    .id = "slice.step-not-zero",
    .statement = "`step` is not 0.",
    .error = kStepNotPositive,
}};
inline const Rule kSliceStepNotNegative{{
    .id = "slice.step-not-negative",
    .statement = "`step` is not negative, because no stride is.",
    .scope = Scope::Convention,
    .error = kStepNotPositive,
}};
inline const Rule kSliceElements{{
    .id = "slice.elements",
    .statement = "`start` and `end` default to 0 and the size, count from the end if negative, and "
                 "are then clamped to [0, size]. The result is a view of the indices `start`, "
                 "`start` + `step` and so on that are below `end`.",
    .decides = kDecidesView,
}};

// An index of a dimension. Neither is negative.
struct Position {
  int64_t dim;
  int64_t index;
};

// Where the range starts.
inline Position check_narrow(const Dims& sizes, int64_t dim, int64_t start, int64_t length) {
  require(!sizes.empty(), kNarrowHasDims);
  require(length >= 0, kNarrowLengthNotNegative);
  dim = wrap_dim(dim, std::ssize(sizes));
  const int64_t size = sizes[dim];
  require(start >= -size && start <= size, kNarrowStartInRange, -size, size, start);
  if (start < 0) start += size;
  require(length <= size - start, kNarrowEndInRange, start, length, size);
  return {dim, start};
}

inline Position check_select(const Dims& sizes, int64_t dim, int64_t index) {
  require(!sizes.empty(), kSelectHasDims);
  dim = wrap_dim(dim, std::ssize(sizes));
  const int64_t size = sizes[dim];
  require(index >= -size && index < size, kSelectIndexInRange, index, sizes, dim);
  return {dim, index < 0 ? index + size : index};
}

// 0 <= start <= end <= size.
struct Bounds {
  int64_t dim;
  int64_t start;
  int64_t end;
};

inline Bounds check_slice(const Dims& sizes, int64_t dim, std::optional<int64_t> start,
                          std::optional<int64_t> end, int64_t step) {
  require(!sizes.empty(), kSliceHasDims);
  dim = wrap_dim(dim, std::ssize(sizes));
  require(step != 0, kSliceStepNotZero);
  require(step > 0, kSliceStepNotNegative);
  const int64_t size = sizes[dim];
  const auto clamp = [size](int64_t bound, int64_t lowest) {
    return std::clamp(bound < 0 ? bound + size : bound, lowest, size);
  };
  const int64_t first = clamp(start.value_or(0), 0);
  return {dim, first, clamp(end.value_or(size), first)};
}

}  // namespace stridewise::spec
