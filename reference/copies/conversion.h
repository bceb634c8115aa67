// Conversion between dtypes, and what the spec leaves open about it.
#pragma once

#include "reference/elements.h"

namespace stridewise::reference {

// Cites the rule by which `from` becomes `to`, if they differ.
void cite_conversion(DType from, DType to);
// Cites only the rules that leave something open.
Datum converted(const Datum& datum, DType from, DType to);

// `element`, as certain as `operands`, except that the bits of a computed NaN are not promised.
Datum computed(const Element& element, DType dtype, Certainty operands);

// The element that a fill writes. Refuses a value that does not fit.
Datum fill_datum(const Scalar& value, DType dtype);

// Of every element, in row-major order, converted to `dtype`.
std::vector<Datum> read_all(const Tensor& tensor, DType dtype);
// The same for some addresses of its storage.
std::vector<Datum> read_each(const Tensor& tensor, const std::vector<int64_t>& addresses,
                             DType dtype);
void write_all(const Tensor& tensor, const std::vector<Datum>& data);

// Holds an element of any dtype, though not every int64 exactly.
Complex<double> parts_of(const Element& element, DType dtype);

}  // namespace stridewise::reference
