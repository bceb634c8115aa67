// Numbers outside tensors: as an argument (`Scalar`), and as the bytes of one element (`Element`).
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <variant>

#include "spec/element.h"

namespace stridewise {

// Holds any element of any dtype exactly.
using Scalar = std::variant<bool, int64_t, double, Complex<double>>;

// The first `element_size(dtype)` bytes are the element; the others are zero.
struct Element {
  alignas(16) std::array<std::byte, 16> bytes{};

  template <class T>
  static Element of(T value) {
    Element element;
    std::memcpy(element.bytes.data(), &value, sizeof value);
    return element;
  }

  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, bool>) {
      return bytes[0] != std::byte{0};
    } else {
      T value;
      std::memcpy(&value, bytes.data(), sizeof value);
      return value;
    }
  }

  bool operator==(const Element&) const = default;
};

// Converts with no range check.
Element to_element(const Scalar& value, DType dtype);
Scalar to_scalar(const Element& element, DType dtype);

}  // namespace stridewise
