// What holds for the result of every view: its limits, and the strides that address nothing.
#pragma once

#include <algorithm>

#include "spec/rules/common.h"

namespace stridewise::spec {

// Holds any product of two int64 numbers.
using Wide = __int128;

// Longer lists are `Unsupported`: a tensor with stride 0 could ask for any number of pieces.
inline constexpr int64_t kMaxListLength = int64_t{1} << 20;

inline const Rule kIdleContinued{{
    .id = "idle.continued",
    .statement = "The stride of a dimension of size 1 addresses nothing, nor do the strides and "
                 "offset of an empty tensor: they are idle. Unless a rule of the op sets them, "
                 "they are what its mapping of indices would give if the sizes were larger.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};
inline const Rule kOverflowValid{{
    .id = "overflow.valid",
    .statement = "A view is valid even if an idle stride or offset, or the product of the sizes "
                 "beside a 0, would pass int64. PyTorch refuses it if the number wraps below 0.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};
inline const Rule kOverflowWraps{{
    .id = "overflow.wraps",
    .statement = "An idle stride or offset that would pass int64 is taken modulo 2^63.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};
inline const Rule kOverflowRounding{{
    .id = "overflow.rounding",
    .statement = "A quotient that is rounded up, such as the length of a slice, is exact even if "
                 "the sum of dividend and divisor passes int64.",
    .decides = {Aspect::Shape, Aspect::Refusals},
}};
inline const Rule kSizesEachFits{{
    .id = "sizes.each-fits",
    .statement = "Each size of a result fits in int64, even if the result is empty.",
    .error = {ErrorType::RuntimeError, "a size of the result does not fit in int64", true},
}};
inline const Rule kSizesCountFits{{
    .id = "sizes.count-fits",
    .statement = "The number of elements of a result fits in int64. If it is 0, the product of the "
                 "sizes before the first 0 is below 2^64.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "numel: integer multiplication overflow"},
}};
inline const Rule kSizesFarNegative{{
    .id = "sizes.far-negative",
    .statement = "A list of sizes, strides or lengths with an entry below -2^62 is refused before "
                 "any other check. PyTorch keeps those numbers for symbolic sizes.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "{} is far too negative for a size, stride or length", true},
}};
inline const Rule kSizesVast{{
    .id = "sizes.vast",
    .statement = "The sizes of a view need not fit in memory: those that are not 0 may multiply "
                 "to more bytes than int64 can count.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};

// `exact` is a stride or an offset, and not negative. Only an idle one can be too large.
inline void note_overflow(Wide exact) {
  if (exact > INT64_MAX) [[unlikely]] {
    cite(kOverflowValid);
    cite(kOverflowWraps);
  }
}

inline int64_t wrap_idle(Wide exact) {
  note_overflow(exact);
  return static_cast<int64_t>(exact & INT64_MAX);
}

inline int64_t check_size(Wide size) {
  require(size <= INT64_MAX, kSizesEachFits);
  return static_cast<int64_t>(size);
}

inline void check_not_far_negative(const Dims& numbers) {
  const int64_t lowest = numbers.empty() ? 0 : std::ranges::min(numbers);
  require(lowest >= INT64_MIN / 2, kSizesFarNegative, lowest);
}

// A rank above `kMaxRank` is `Unsupported`.
void check_rank(const Dims& sizes);

// For the sizes of a view that has more, larger or reordered dimensions. It checks the rank too.
void check_result(const Dims& sizes);

void check_list_length(int64_t length);

// Cites `kOverflowRounding` if it applies.
inline void note_rounding(int64_t dividend, int64_t divisor) {
  if (Wide{dividend} + divisor - 1 > INT64_MAX) cite(kOverflowRounding);
}

}  // namespace stridewise::spec
