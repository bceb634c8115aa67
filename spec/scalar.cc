#include "spec/scalar.h"

namespace stridewise {

Element to_element(const Scalar& value, DType dtype) {
  return visit_dtype(dtype, [&]<class T>(T) {
    return std::visit([](auto held) { return Element::of(convert<T>(held)); }, value);
  });
}

Scalar to_scalar(const Element& element, DType dtype) {
  return visit_dtype(dtype, [&]<class T>(T) -> Scalar {
    const T value = element.as<T>();
    if constexpr (std::is_same_v<T, bool>) {
      return value;
    } else if constexpr (std::is_integral_v<T>) {
      return convert<int64_t>(value);
    } else if constexpr (kIsComplex<T>) {
      return convert<Complex<double>>(value);
    } else {
      return convert<double>(value);
    }
  });
}

}  // namespace stridewise
