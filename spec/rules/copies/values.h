// Converting elements, and the value of a fill.
#pragma once

#include "spec/rule.h"
#include "spec/scalar.h"

namespace stridewise::spec {

inline const Rule kConvertNearest{{
    .id = "convert.nearest",
    .statement =
        "A conversion to a floating or complex dtype rounds each part to the nearest value, ties "
        "to even, and overflows to infinity. A real number gets the imaginary part 0.",
    .decides = {Aspect::Values},
}};
inline const Rule kConvertTruncates{{
    .id = "convert.truncates",
    .statement =
        "A conversion from a floating or complex dtype to an integer one rounds towards zero.",
    .decides = {Aspect::Values},
}};
inline const Rule kConvertWraps{{
    .id = "convert.wraps",
    .statement = "A conversion between integer dtypes keeps the low bits of the two's complement. "
                 "False is 0 and true is 1.",
    .decides = {Aspect::Values},
}};
inline const Rule kConvertToBool{{
    .id = "convert.to-bool",
    .statement = "A conversion to `bool` is false only if every part of the number is 0, of either "
                 "sign. NaN is true.",
    .decides = {Aspect::Values},
}};
inline const Rule kConvertRealPart{{
    .id = "convert.real-part",
    .statement = "A complex tensor may be converted to a real dtype other than `bool`, which drops "
                 "the imaginary part.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kConvertOutOfRange{{
    .id = "convert.out-of-range",
    .statement = "The result is open if an integer dtype cannot hold the whole part of a floating "
                 "number, as with NaN and infinity.",
}};
inline const Rule kConvertDoubleRounding{{
    .id = "convert.double-rounding",
    .statement = "A number may reach a 16-bit floating dtype directly or through `float32`. The "
                 "result is open if `float32` must round it, and the two neighbours of that "
                 "rounding give different results.",
}};
inline const Rule kComputedNan{{
    .id = "convert.nan",
    .statement = "A NaN that was converted, filled or computed is some NaN: its sign and payload "
                 "are open. A plain copy keeps every bit.",
}};

inline const Rule kFillValueFits{{
    .id = "fill-value.fits",
    .statement = "A fill value lies within the finite range of the dtype, and has no imaginary "
                 "part unless that is complex. `bool` takes any value, and floating and complex "
                 "dtypes also take infinity and NaN.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "value cannot be converted to type {} without overflow"},
}};
inline const Rule kFillValueNegativeByte{{
    .id = "fill-value.negative-byte",
    .statement = "`uint8` also takes the integers from -255 to -1, and adds 256 to them.",
    .scope = Scope::Convention,
    .decides = {Aspect::Values, Aspect::Refusals},
}};
inline const Rule kFillValueKind{{
    .id = "fill-value.kind",
    .statement = "A fill value may be of a wider kind than the dtype (bool, integer, floating, "
                 "complex), and is converted like an element.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};

enum class Kind : std::uint8_t { Bool, Integer, Floating, Complex };

constexpr Kind kind_of(DType dtype) {
  if (is_complex(dtype)) return Kind::Complex;
  if (is_floating(dtype)) return Kind::Floating;
  return dtype == DType::Bool ? Kind::Bool : Kind::Integer;
}

// The dtype of one part of a complex number; any other dtype itself.
constexpr DType real_dtype(DType dtype) {
  if (!is_complex(dtype)) return dtype;
  return dtype == DType::Complex64 ? DType::Float32 : DType::Float64;
}

// The bits of precision of a floating or complex dtype.
constexpr int digits(DType dtype) {
  constexpr std::array kDigits{11, 8, 24, 53, 24, 53};
  return kDigits[static_cast<int>(dtype) - static_cast<int>(DType::Float16)];
}

// The dtype that holds `value` as it is.
DType dtype_of(const Scalar& value);

// Whether `number` lies within the finite range of `dtype`. A fraction may pass the greatest
// integer of an integer dtype, but not the least.
bool in_range(int64_t number, DType dtype);
bool in_range(double number, DType dtype);

// `value` as an element of `dtype`. Refuses one that does not fit.
Element check_fill_value(const Scalar& value, DType dtype);

}  // namespace stridewise::spec
