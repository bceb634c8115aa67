#include "reference/copies/elementwise.h"

#include <algorithm>
#include <cmath>

#include "reference/copies/conversion.h"
#include "reference/copies/destination.h"
#include "reference/copies/formats.h"
#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/elementwise.h"
#include "spec/rules/copies/formats.h"

namespace stridewise::reference {
namespace {

Layout converted_layout(const Tensor& operand, DType dtype) {
  if (operand.dtype == dtype) return operand.layout;
  Layout layout = like_layout(operand.layout, dtype, MemoryFormat::Preserve, Preserve::Permutation);
  cite(spec::kElementwiseConverted, "{} counts as {}", operand.layout, layout);
  return layout;
}

Layout output_layout(const Dims& sizes, const std::vector<const Layout*>& operands, DType dtype) {
  const auto all = [&](const auto& holds) {
    return std::ranges::all_of(operands, [&](const Layout* operand) {
      return operand->sizes == sizes && holds(*operand);
    });
  };
  for (const MemoryFormat format : {MemoryFormat::Contiguous, MemoryFormat::ChannelsLast}) {
    if (!all([&](const Layout& operand) { return is_contiguous(operand, format); })) continue;
    Layout layout = spec::check_new_tensor(sizes, dtype, format);
    cite(format == MemoryFormat::Contiguous ? spec::kElementwiseContiguous
                                            : spec::kElementwiseChannelsLast);
    return layout;
  }
  const Dims& strides = operands[0]->strides;
  if (all([&](const Layout& operand) {
        return operand.strides == strides && is_non_overlapping_and_dense(operand);
      })) {
    cite(spec::kElementwiseDense);
    return spec::check_strided(sizes, strides, dtype);
  }
  return spec::check_permuted_output(sizes, operands, dtype);
}

Datum result_of(const Element& element, DType dtype, Certainty operands) {
  Datum datum = computed(element, dtype, operands);
  const auto is_minus_zero = [](double part) { return part == 0 && std::signbit(part); };
  const auto [re, im] = parts_of(element, dtype);
  if (is_complex(dtype) && (is_minus_zero(re) || is_minus_zero(im))) {
    cite(spec::kElementwiseComplexZero);
    datum.certainty = std::min(datum.certainty, Certainty::Approximate);
  }
  return datum;
}

Datum sum_of(const Datum& left, const Datum& right, DType dtype) {
  if (is_complex(dtype)) {
    const auto [re, im] = parts_of(right.element, dtype);
    // An open operand may be infinite too, but then the sum is open.
    if (!std::isfinite(re) || !std::isfinite(im)) cite(spec::kAddComplexParts);
  }
  const Element element = visit_dtype(dtype, [&]<class T>(T) {
    return Element::of(sum(left.element.as<T>(), right.element.as<T>()));
  });
  // Tolerances add up, so nothing is promised of a sum of numbers that have one.
  const bool exact = std::min(left.certainty, right.certainty) == Certainty::Exact;
  return result_of(element, dtype, exact ? Certainty::Exact : Certainty::Open);
}

}  // namespace

Tensor neg(const Tensor& self, const Tensor* out) {
  const DType dtype = self.dtype;
  require(dtype != DType::Bool, spec::kNegNotBool);
  if (out != nullptr) {
    check_overlap(*out, {&self});
    require(out->dtype == dtype, spec::kNegOutDType, aten_name(out->dtype), aten_name(dtype));
  }
  Output output(out, dtype, self.sizes(),
                [&] { return output_layout(self.sizes(), {&self.layout}, dtype); });
  cite(spec::kNegElements);
  std::vector<Datum> data = read_all(self, dtype);
  for (Datum& datum : data) {
    const Element element =
        visit_dtype(dtype, [&]<class T>(T) { return Element::of(negated(datum.element.as<T>())); });
    datum = result_of(element, dtype, datum.certainty);
  }
  return std::move(output).write(std::move(data), {broadcast(self, self.sizes())});
}

Tensor add(const Tensor& self, const Tensor& other, const Tensor* out) {
  if (out != nullptr) check_overlap(*out, {&self, &other});
  const Dims sizes = spec::check_add_sizes(self, other, out);
  const DType dtype = spec::check_add_dtype(self, other, out);
  Output output(out, dtype, sizes, [&] {
    const std::array layouts{converted_layout(self, dtype), converted_layout(other, dtype)};
    return output_layout(sizes, {&layouts[0], &layouts[1]}, dtype);
  });
  const std::vector<Source> sources{broadcast(self, sizes), broadcast(other, sizes)};
  std::vector<Datum> data = read_each(self, sources[0].addresses, dtype);
  const std::vector<Datum> addends = read_each(other, sources[1].addresses, dtype);
  cite(spec::kAddElements);
  // Once more, so that a wrong dtype is blamed on the promotion.
  spec::check_add_dtype(self, other, out);
  if (dtype == DType::Bool) cite(spec::kAddBools);
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = sum_of(data[i], addends[i], dtype);
  return std::move(output).write(std::move(data), sources);
}

}  // namespace stridewise::reference
