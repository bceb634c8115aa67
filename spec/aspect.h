// The independent parts of an answer that can be compared.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "spec/enum_names.h"

namespace stridewise {

// `Shape` (the kind of result, its dtype and its sizes) is compared for every implementation.
enum class Aspect : std::uint8_t {
  Shape,
  Values,
  Aliasing,
  Strides,
  AllStrides,
  Refusals,
  ErrorTypes,
  Messages
};
template <>
inline constexpr std::array kEnumNames<Aspect>{
    "shape", "values", "aliasing", "strides", "all-strides", "refusals", "error-types", "messages"};

class Aspects {
 public:
  constexpr Aspects() = default;
  constexpr Aspects(std::initializer_list<Aspect> aspects) {
    for (const Aspect aspect : aspects) insert(aspect);
  }
  static constexpr Aspects all() { return Aspects(0xffU); }

  constexpr void insert(Aspect aspect) { bits_ |= bit(aspect); }
  constexpr bool contains(Aspect aspect) const { return (bits_ & bit(aspect)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr Aspects operator|(Aspects other) const { return Aspects(bits_ | other.bits_); }
  constexpr Aspects operator&(Aspects other) const { return Aspects(bits_ & other.bits_); }
  constexpr Aspects operator-(Aspects other) const { return Aspects(bits_ & ~other.bits_); }
  bool operator==(const Aspects&) const = default;

 private:
  constexpr explicit Aspects(unsigned bits) : bits_(bits) {}
  static constexpr unsigned bit(Aspect aspect) { return 1U << static_cast<unsigned>(aspect); }

  unsigned bits_ = 0;
};

}  // namespace stridewise
