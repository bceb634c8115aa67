#include "spec/rules/nested/padding.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "spec/rules/copies/values.h"

namespace stridewise::spec {
namespace {

constexpr int64_t kNoDim = -1;

// Whether `dtype` holds the number exactly, so that no conversion has a choice.
bool holds(DType dtype, double number) {
  const Scalar stored = to_scalar(to_element(number, dtype), dtype);
  const auto back = to_element(stored, DType::Float64).as<double>();
  return back == number || (std::isnan(back) && std::isnan(number));
}

// The padding as an int64, a float64 or a complex number.
Scalar widened(const Scalar& padding, DType dtype) {
  const bool complex = std::holds_alternative<Complex<double>>(padding);
  require(!complex || is_complex(dtype), kPaddingReal, dtype);
  if (complex) {
    cite(kPaddingComplex);
    return padding;
  }
  const auto number = to_element(padding, DType::Float64).as<double>();
  const auto* integer = std::get_if<int64_t>(&padding);
  if (integer != nullptr && dtype == DType::Int64) {
    if (static_cast<Wide>(number) != *integer) cite(kPaddingExactInteger);
    return padding;
  }
  if (!holds(dtype, number)) cite(kPaddingConverted);
  return number;
}

Scalar saturated(const Scalar& padding, DType dtype) {
  const auto* number = std::get_if<double>(&padding);
  if (number == nullptr || !std::isinf(*number)) return padding;
  return visit_dtype(dtype, [&]<class T>(T) -> Scalar {
    if constexpr (std::is_integral_v<T>) {
      cite(kPaddingSaturates);
      return int64_t{*number > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min()};
    } else {
      return padding;
    }
  });
}

bool can_exist(const Dims& sizes, DType dtype) {
  if (std::ranges::min(sizes) < 0) return false;
  Wide outer_stride = 1;
  for (std::size_t dim = 1; dim < sizes.size(); ++dim) {
    outer_stride *= std::max<int64_t>(sizes[dim], 1);
    if (outer_stride > INT64_MAX) return false;
  }
  const std::optional<int64_t> count = checked_numel(sizes);
  return count && *count <= INT64_MAX / element_size(dtype);
}

// Only `ragged_dim` may be shortened.
Dims padded_sizes(DType dtype, const Dims& longest, const std::optional<Dims>& output_size,
                  int64_t ragged_dim) {
  if (output_size) {
    require(output_size->size() == longest.size(), kPaddedRank);
    for (int64_t dim = 0; dim < std::ssize(longest); ++dim) {
      require(dim == ragged_dim || (*output_size)[dim] >= longest[dim], kPaddedLongEnough);
    }
  }
  Dims sizes = output_size.value_or(longest);
  require(can_exist(sizes, dtype), kPaddedSizesFit, sizes);
  check_result(sizes);
  return sizes;
}

}  // namespace

Padded check_strided_padding(DType dtype, const Dims& longest, bool uneven, const Scalar& padding,
                             const std::optional<Dims>& output_size) {
  const Scalar value = widened(padding, dtype);
  if (output_size) check_not_far_negative(*output_size);
  if (uneven) check_fill_value(value, dtype);
  Dims sizes = padded_sizes(dtype, longest, output_size, kNoDim);
  if (sizes != longest) check_fill_value(value, dtype);
  return {std::move(sizes), value};
}

Padded check_jagged_padding(DType dtype, const Dims& longest, int64_t ragged_dim,
                            const Scalar& padding, const std::optional<Dims>& output_size) {
  if (is_complex(dtype)) cite(kPaddingComplex);
  const Scalar value = saturated(widened(padding, dtype), dtype);
  return {padded_sizes(dtype, longest, output_size, ragged_dim), value};
}

Dims check_padded_to_jagged(const Dims& sizes, const Dims& lengths) {
  require(sizes.size() >= 2, kUnpaddedHasRows, sizes.size());
  require(std::ssize(lengths) == sizes[0], kUnpaddedLengthsCount, lengths.size(), sizes[0]);
  Wide total = 0;
  for (int64_t row = 0; row < sizes[0]; ++row) {
    if (lengths[row] < 0 || lengths[row] > sizes[1]) {
      refuse(kUnpaddedLengthsInside, row, lengths[row], sizes[1]);
    }
    total += lengths[row];
  }
  accept(kUnpaddedLengthsInside);
  Dims values(sizes.begin() + 1, sizes.end());
  values[0] = check_total(total);
  return values;
}

}  // namespace stridewise::spec
