#include "reference/copies/conversion.h"

#include <algorithm>
#include <cmath>

#include "spec/rules/copies/values.h"

namespace stridewise::reference {
namespace {

using spec::Kind;

bool rounding_twice_may_differ(const Scalar& value, DType from, DType to) {
  const auto single = to_element(value, DType::Float32).as<float>();
  if (std::isnan(single)) return false;
  const double held = single;
  const bool exact = from == DType::Int64 ? to_element(held, from) == to_element(value, from)
                                          : held == to_element(value, DType::Float64).as<double>();
  const auto beside = [&](float direction) {
    return to_element(double{std::nextafter(single, direction)}, to);
  };
  // Numbers too small for float32 lie between zeros of either sign, but keep their own.
  return !exact && single != 0 && beside(-INFINITY) != beside(INFINITY);
}

}  // namespace

Complex<double> parts_of(const Element& element, DType dtype) {
  return to_element(to_scalar(element, dtype), DType::Complex128).as<Complex<double>>();
}

void cite_conversion(DType from, DType to) {
  if (from == to) return;
  const Rule* rule = &spec::kConvertNearest;
  if (to == DType::Bool) rule = &spec::kConvertToBool;
  if (is_integer(to))
    rule = spec::kind_of(from) >= Kind::Floating ? &spec::kConvertTruncates : &spec::kConvertWraps;
  cite(*rule, "from {} to {}", from, to);
  if (is_complex(from) && !is_complex(to) && to != DType::Bool) cite(spec::kConvertRealPart);
}

Datum converted(const Datum& datum, DType from, DType to) {
  if (from == to) return datum;
  const Scalar value = to_scalar(datum.element, from);
  const Element element = to_element(value, to);
  const auto real = to_element(value, DType::Float64).as<double>();
  // A tolerance does not carry over to another dtype, but a NaN is still one.
  const bool known =
      datum.certainty == Certainty::Exact ||
      (datum.certainty == Certainty::Approximate && is_floating(from) && std::isnan(real));
  if (!known) return {element, Certainty::Open};
  if (is_integer(to) && spec::kind_of(from) >= Kind::Floating &&
      !spec::in_range(std::trunc(real), to)) {
    cite(spec::kConvertOutOfRange, "{} cannot hold {}", to, real);
    return {element, Certainty::Open};
  }
  if (is_floating(to) && element_size(to) == 2 && rounding_twice_may_differ(value, from, to)) {
    cite(spec::kConvertDoubleRounding, "{} lies beside a tie of {}", real, to);
    return {element, Certainty::Open};
  }
  return computed(element, to, Certainty::Exact);
}

Datum computed(const Element& element, DType dtype, Certainty operands) {
  const auto [re, im] = parts_of(element, dtype);
  if (!std::isnan(re) && !std::isnan(im)) return {element, operands};
  cite(spec::kComputedNan);
  return {element, std::min(operands, Certainty::Approximate)};
}

Datum fill_datum(const Scalar& value, DType dtype) {
  spec::check_fill_value(value, dtype);
  const DType held = spec::dtype_of(value);
  return converted(computed(to_element(value, held), held, Certainty::Exact), held, dtype);
}

std::vector<Datum> read_all(const Tensor& tensor, DType dtype) {
  return read_each(tensor, addresses(tensor.layout), dtype);
}

std::vector<Datum> read_each(const Tensor& tensor, const std::vector<int64_t>& addresses,
                             DType dtype) {
  cite_conversion(tensor.dtype, dtype);
  std::vector<Datum> data;
  data.reserve(addresses.size());
  for (const int64_t address : addresses) {
    data.push_back(converted(read_address(tensor, address), tensor.dtype, dtype));
  }
  return data;
}

void write_all(const Tensor& tensor, const std::vector<Datum>& data) {
  auto next = data.begin();
  for_each_index(tensor.sizes(), [&](const Dims& index) { write(tensor, index, *next++); });
}

}  // namespace stridewise::reference
