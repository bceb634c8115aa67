// Turns the arguments of a call into the parameters of an ordinary C++ function.
//
//   tensor           Tensor, StridedNested, Jagged, or TensorList for `item_at`
//   list of tensors  TensorList
//   int, list        int64_t, Dims, IntOrInts
//   others           bool, Scalar, DType, MemoryFormat, Preserve, NestedLayout, Generator
//
// A parameter that may be left without a value is a `std::optional` of its type. `out` is a
// `const Tensor*` instead, because it matters whether it is the very tensor of another parameter.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "spec/op.h"

namespace stridewise::detail {

struct Expected {
  ParamType type;
  bool optional = false;
};

// Throws `Unsupported` for a nested tensor.
const Tensor& dense(const Value& value);

template <class T, ParamType Type>
struct UnpackPlain {
  static constexpr Expected kExpected{Type};
  static const T& from(const Argument& argument) { return std::get<T>(argument); }
};

template <class T>
struct UnpackNested {
  static constexpr Expected kExpected{ParamType::Tensor};
  static const T& from(const Argument& argument) {
    return std::get<T>(*std::get<const Value*>(argument));
  }
};

// clang-format off
template <class T> struct Unpack;
template <> struct Unpack<bool> : UnpackPlain<bool, ParamType::Bool> {};
template <> struct Unpack<int64_t> : UnpackPlain<int64_t, ParamType::Int> {};
template <> struct Unpack<Dims> : UnpackPlain<Dims, ParamType::Ints> {};
template <> struct Unpack<Scalar> : UnpackPlain<Scalar, ParamType::Scalar> {};
template <> struct Unpack<DType> : UnpackPlain<DType, ParamType::DType> {};
template <> struct Unpack<MemoryFormat> : UnpackPlain<MemoryFormat, ParamType::MemoryFormat> {};
template <> struct Unpack<Preserve> : UnpackPlain<Preserve, ParamType::Preserve> {};
template <> struct Unpack<NestedLayout> : UnpackPlain<NestedLayout, ParamType::NestedLayout> {};
template <> struct Unpack<Generator> : UnpackPlain<Generator, ParamType::Generator> {};
template <> struct Unpack<StridedNested> : UnpackNested<StridedNested> {};
template <> struct Unpack<Jagged> : UnpackNested<Jagged> {};
// clang-format on

template <>
struct Unpack<Tensor> {
  static constexpr Expected kExpected{ParamType::Tensor};
  static const Tensor& from(const Argument& argument) {
    return dense(*std::get<const Value*>(argument));
  }
};

template <>
struct Unpack<const Tensor*> {
  static constexpr Expected kExpected{ParamType::Tensor, true};
  static const Tensor* from(const Argument& argument) {
    const auto* given = std::get_if<const Value*>(&argument);
    return given == nullptr ? nullptr : &dense(**given);
  }
};

template <>
struct Unpack<TensorList> {
  static constexpr Expected kExpected{ParamType::Tensors};
  static TensorList from(const Argument& argument);
};

template <>
struct Unpack<IntOrInts> {
  static constexpr Expected kExpected{ParamType::IntOrInts};
  static IntOrInts from(const Argument& argument);
};

template <class T>
struct Unpack<std::optional<T>> {
  static constexpr Expected kExpected{Unpack<T>::kExpected.type, true};
  static std::optional<T> from(const Argument& argument) {
    if (std::holds_alternative<std::monostate>(argument)) return std::nullopt;
    return Unpack<T>::from(argument);
  }
};

template <class First, class... Rest>
struct Signature {
  static constexpr std::array kExpected{Unpack<First>::kExpected, Unpack<Rest>::kExpected...};
  static constexpr std::size_t kSelfKind =
      std::is_same_v<First, StridedNested> ? 1 : (std::is_same_v<First, Jagged> ? 2 : 0);

  template <class Function>
  static Value apply(const Function& function, std::span<const Argument> arguments) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) -> Value {
      return function(Unpack<First>::from(arguments[0]),
                      Unpack<Rest>::from(arguments[Index + 1])...);
    }(std::index_sequence_for<Rest...>{});
  }
};

template <class Result, class... Params>
Signature<std::remove_cvref_t<Params>...> signature_of(const std::function<Result(Params...)>&);

}  // namespace stridewise::detail
