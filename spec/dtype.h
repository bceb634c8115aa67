// The twelve element types.
#pragma once

#include <array>
#include <cstdint>

#include "spec/enum_names.h"

namespace stridewise {

using std::int64_t;

enum class DType : std::uint8_t {
  Bool,
  UInt8,
  Int8,
  Int16,
  Int32,
  Int64,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Complex64,
  Complex128
};

template <>
inline constexpr std::array kEnumNames<DType>{"bool",    "uint8",   "int8",      "int16",
                                              "int32",   "int64",   "float16",   "bfloat16",
                                              "float32", "float64", "complex64", "complex128"};

inline constexpr auto kDTypes = enum_values<DType>();

// In bytes.
constexpr int64_t element_size(DType dtype) {
  constexpr std::array<std::uint8_t, 12> kSizes{1, 1, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16};
  return kSizes[static_cast<std::size_t>(dtype)];
}

constexpr bool is_integer(DType dtype) { return dtype >= DType::UInt8 && dtype <= DType::Int64; }
constexpr bool is_floating(DType dtype) {
  return dtype >= DType::Float16 && dtype <= DType::Float64;
}
constexpr bool is_complex(DType dtype) { return dtype >= DType::Complex64; }

// The type as PyTorch's error messages spell it.
constexpr std::string_view aten_name(DType dtype) {
  constexpr std::array kNames{"Bool",  "Byte",   "Char",         "Short",
                              "Int",   "Long",   "Half",         "BFloat16",
                              "Float", "Double", "ComplexFloat", "ComplexDouble"};
  return kNames[static_cast<std::size_t>(dtype)];
}

}  // namespace stridewise
