// The spelling of enumerators in cases, on the command line and in Python.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace stridewise {

// Specialised beside each enumeration, as an array in the order of its enumerators.
template <class Enum>
inline constexpr std::nullptr_t kEnumNames{};

template <class Enum>
concept NamedEnum = requires { kEnumNames<Enum>.size(); };

template <NamedEnum Enum>
constexpr std::string_view name_of(Enum value) {
  return kEnumNames<Enum>[static_cast<std::size_t>(value)];
}

template <NamedEnum Enum>
constexpr auto enum_values() {
  std::array<Enum, kEnumNames<Enum>.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

template <NamedEnum Enum>
constexpr std::optional<Enum> enum_named(std::string_view name) {
  for (const Enum value : enum_values<Enum>()) {
    if (name_of(value) == name) return value;
  }
  return std::nullopt;
}

}  // namespace stridewise
