#include "spec/rules/copies/values.h"

#include <cfloat>
#include <cmath>
#include <limits>

namespace stridewise::spec {
namespace {

double greatest_finite(DType dtype) {
  switch (real_dtype(dtype)) {
    case DType::Float16:
      return 65504;
    case DType::BFloat16:
      return 0x1.fep127;
    case DType::Float32:
      return FLT_MAX;
    default:
      return DBL_MAX;
  }
}

std::pair<int64_t, int64_t> integer_limits(DType dtype) {
  return visit_dtype(dtype, []<class T>(T) -> std::pair<int64_t, int64_t> {
    if constexpr (std::is_integral_v<T>) {
      return {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
    } else {
      return {};
    }
  });
}

bool fits(bool /*value*/, DType /*dtype*/) { return true; }

bool fits(int64_t value, DType dtype) {
  if (dtype != DType::UInt8 || value >= 0 || value < -255) return in_range(value, dtype);
  cite(kFillValueNegativeByte);
  return true;
}

bool fits(double value, DType dtype) {
  return in_range(value, dtype) || (!is_integer(dtype) && !std::isfinite(value));
}

bool fits(Complex<double> value, DType dtype) {
  return fits(value.re, dtype) && (is_complex(dtype) ? fits(value.im, dtype) : value.im == 0);
}

}  // namespace

DType dtype_of(const Scalar& value) {
  constexpr std::array kHeld{DType::Bool, DType::Int64, DType::Float64, DType::Complex128};
  return kHeld[value.index()];
}

bool in_range(int64_t number, DType dtype) {
  if (kind_of(dtype) >= Kind::Floating) return in_range(static_cast<double>(number), dtype);
  const auto [least, greatest] = integer_limits(dtype);
  return number >= least && number <= greatest;
}

bool in_range(double number, DType dtype) {
  if (kind_of(dtype) >= Kind::Floating) return std::abs(number) <= greatest_finite(dtype);
  const auto [least, greatest] = integer_limits(dtype);
  return number >= static_cast<double>(least) && number < static_cast<double>(greatest) + 1;
}

Element check_fill_value(const Scalar& value, DType dtype) {
  constexpr std::array kTypes{"bool",
                              "uint8_t",
                              "int8_t",
                              "int16_t",
                              "int",
                              "int64_t",
                              "c10::Half",
                              "c10::BFloat16",
                              "float",
                              "double",
                              "c10::complex<float>",
                              "c10::complex<double>"};
  require(dtype == DType::Bool || std::visit([&](auto held) { return fits(held, dtype); }, value),
          kFillValueFits, kTypes[static_cast<std::size_t>(dtype)]);
  if (kind_of(dtype_of(value)) > kind_of(dtype)) cite(kFillValueKind);
  return to_element(value, dtype);
}

}  // namespace stridewise::spec
