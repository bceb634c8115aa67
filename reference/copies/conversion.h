// Conversion between dtypes, and what the spec leaves open about it.
#pragma once

#include "reference/elements.h"

namespace stridewise::reference {

Datum converted(const Datum& datum, DType from, DType to);

// `element`, as certain as `operands`, except that the bits of a computed NaN are not promised.
Datum computed(const Element& element, DType dtype, Certainty operands);

// Of every element, in row-major order, converted to `dtype`.
std::vector<Datum> read_all(const Tensor& tensor, DType dtype);
void write_all(const Tensor& tensor, const std::vector<Datum>& data);

}  // namespace stridewise::reference
