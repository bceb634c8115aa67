// The C++ type of each dtype, and the arithmetic of single elements. Device code includes this too.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "spec/dtype.h"

#ifdef __CUDACC__
#define STRIDEWISE_HOST_DEVICE __host__ __device__
#else
#define STRIDEWISE_HOST_DEVICE
#endif

namespace stridewise {

struct Float16 {
  std::uint16_t bits;
};
struct BFloat16 {
  std::uint16_t bits;
};
template <class Real>
struct Complex {
  Real re;
  Real im;
};

template <class T>
inline constexpr bool kIsHalf = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;
template <class T>
inline constexpr bool kIsComplex = false;
template <class Real>
inline constexpr bool kIsComplex<Complex<Real>> = true;

// Calls `visitor` with a zero of the C++ type of `dtype`.
template <class Visitor>
constexpr decltype(auto) visit_dtype(DType dtype, Visitor&& visitor) {
  // clang-format off
  switch (dtype) {
    case DType::Bool: return visitor(bool{});
    case DType::UInt8: return visitor(std::uint8_t{});
    case DType::Int8: return visitor(std::int8_t{});
    case DType::Int16: return visitor(std::int16_t{});
    case DType::Int32: return visitor(std::int32_t{});
    case DType::Int64: return visitor(std::int64_t{});
    case DType::Float16: return visitor(Float16{});
    case DType::BFloat16: return visitor(BFloat16{});
    case DType::Float32: return visitor(float{});
    case DType::Float64: return visitor(double{});
    case DType::Complex64: return visitor(Complex<float>{});
    case DType::Complex128: break;
  }
  // clang-format on
  return visitor(Complex<double>{});
}

STRIDEWISE_HOST_DEVICE inline float widen(BFloat16 value) {
  return std::bit_cast<float>(std::uint32_t{value.bits} << 16);
}

STRIDEWISE_HOST_DEVICE inline float widen(Float16 value) {
  const std::uint32_t sign = (value.bits & 0x8000U) << 16;
  const std::uint32_t shifted = (value.bits & 0x7fffU) << 13;
  if (shifted >= (0x7c00U << 13)) return std::bit_cast<float>(sign | 0x7f800000U | shifted);
  // The product moves the exponent to float's bias, and normalises a subnormal on the way.
  const float magnitude = std::bit_cast<float>(shifted) * 0x1p112F;
  return std::bit_cast<float>(sign | std::bit_cast<std::uint32_t>(magnitude));
}

// `bits >> shift`, rounded to nearest with ties to even.
STRIDEWISE_HOST_DEVICE inline std::uint32_t shift_rounding(std::uint32_t bits, int shift) {
  return (bits + (1U << (shift - 1)) - 1 + ((bits >> shift) & 1U)) >> shift;
}

STRIDEWISE_HOST_DEVICE inline BFloat16 to_bfloat16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  if ((bits & 0x7fffffffU) > 0x7f800000U) return {0x7fc0};
  return {static_cast<std::uint16_t>(shift_rounding(bits, 16))};
}

STRIDEWISE_HOST_DEVICE inline Float16 to_float16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fffffffU;
  std::uint32_t half = 0;
  if (magnitude > 0x7f800000U) {
    half = 0x7e00;
  } else if (magnitude >= 0x47800000U) {
    half = 0x7c00;
  } else if (magnitude >= 0x38800000U) {
    half = shift_rounding(magnitude - 0x38000000U, 13);
  } else {
    // Floats near 0.5 are spaced like float16's subnormals, so the sum does the rounding.
    half = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3f000000U;
  }
  return {static_cast<std::uint16_t>(((bits >> 16) & 0x8000U) | half)};
}

// PyTorch's conversion of one element. The 16-bit floats go through float32, even from float64. A
// float that does not fit an integer type gives an open value, here without undefined behaviour.
template <class To, class From>
STRIDEWISE_HOST_DEVICE To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (kIsHalf<From>) {
    return convert<To>(widen(value));
  } else if constexpr (kIsComplex<From> && kIsComplex<To>) {
    return {convert<decltype(To::re)>(value.re), convert<decltype(To::re)>(value.im)};
  } else if constexpr (kIsComplex<From> && std::is_same_v<To, bool>) {
    return value.re != 0 || value.im != 0;
  } else if constexpr (kIsComplex<From>) {
    return convert<To>(value.re);
  } else if constexpr (kIsComplex<To>) {
    return {convert<decltype(To::re)>(value), 0};
  } else if constexpr (std::is_same_v<To, Float16>) {
    return to_float16(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return to_bfloat16(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != 0;
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    const bool fits = value >= From{-0x1p63} && value < From{0x1p63};
    return fits ? static_cast<To>(static_cast<std::int64_t>(value)) : To{};
  } else {
    return static_cast<To>(value);
  }
}

// Integers wrap; bools are or-ed; 16-bit floats are added in float32.
template <class T>
STRIDEWISE_HOST_DEVICE T sum(T left, T right) {
  if constexpr (kIsHalf<T>) {
    return convert<T>(widen(left) + widen(right));
  } else if constexpr (kIsComplex<T>) {
    return {left.re + right.re, left.im + right.im};
  } else if constexpr (std::is_same_v<T, bool>) {
    return left || right;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
  } else {
    return left + right;
  }
}

template <class T>
STRIDEWISE_HOST_DEVICE T negated(T value) {
  if constexpr (kIsHalf<T>) {
    return {static_cast<std::uint16_t>(value.bits ^ 0x8000U)};
  } else if constexpr (kIsComplex<T>) {
    return {-value.re, -value.im};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(0 - static_cast<std::uint64_t>(value));
  } else {
    return -value;
  }
}

}  // namespace stridewise
