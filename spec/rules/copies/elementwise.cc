#include "spec/rules/copies/elementwise.h"

#include <algorithm>

#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/formats.h"
#include "spec/rules/copies/values.h"
#include "spec/rules/copies/writes.h"

namespace stridewise::spec {
namespace {

DType common_dtype(const Tensor& left, const Tensor& right) {
  if (left.dtype == right.dtype || (left.rank() == 0) == (right.rank() == 0)) {
    return promote(left.dtype, right.dtype);
  }
  const DType scalar = left.rank() == 0 ? left.dtype : right.dtype;
  DType common = left.rank() == 0 ? right.dtype : left.dtype;
  if (is_floating(common) && is_complex(scalar)) {
    if (element_size(common) == 2) throw Unsupported("there is no complex dtype of 16-bit parts");
    common = common == DType::Float32 ? DType::Complex64 : DType::Complex128;
  } else if (kind_of(scalar) > kind_of(common)) {
    common = scalar;
  }
  cite(kPromoteRankZero, "{} and {} give {}", left.dtype, right.dtype, common);
  return common;
}

}  // namespace

Dims check_broadcast(const Dims& left, const Dims& right) {
  const auto size_from_end = [](const Dims& sizes, std::size_t place) {
    return place < sizes.size() ? sizes[sizes.size() - 1 - place] : 1;
  };
  Dims sizes(std::max(left.size(), right.size()));
  for (std::size_t place = 0; place < sizes.size(); ++place) {
    const std::size_t dim = sizes.size() - 1 - place;
    const int64_t first = size_from_end(left, place);
    const int64_t second = size_from_end(right, place);
    require(first == second || first == 1 || second == 1, kBroadcastSizes, first, second, dim);
    sizes[dim] = first == 1 ? second : first;
  }
  return sizes;
}

DType promote(DType left, DType right) {
  if (left == right) return left;
  // The dtypes are listed by kind, then by width.
  const auto [lower, higher] = std::minmax(left, right);
  if (kind_of(lower) != kind_of(higher) && kind_of(lower) < Kind::Floating) {
    cite(kPromoteWiderKind, "{} and {} give {}", left, right, higher);
    return higher;
  }
  DType common = higher;
  if (higher == DType::Int8) common = DType::Int16;
  if (higher == DType::BFloat16) common = DType::Float32;
  if (lower == DType::Float64) common = DType::Complex128;
  cite(kPromoteSameKind, "{} and {} give {}", left, right, common);
  return common;
}

Dims check_add_sizes(const Tensor& self, const Tensor& other, const Tensor* out) {
  Dims sizes = check_broadcast(self.sizes(), other.sizes());
  if (out == &self || out == &other)
    require(out->sizes() == sizes, kWriteShape, out->sizes(), sizes);
  return sizes;
}

DType check_add_dtype(const Tensor& self, const Tensor& other, const Tensor* out) {
  const DType dtype = common_dtype(self, other);
  if (out != nullptr) {
    require(kind_of(out->dtype) >= kind_of(dtype), kAddOutKind, aten_name(dtype),
            aten_name(out->dtype));
    if (out->dtype != dtype) cite(kAddOutKind);
  }
  return dtype;
}

Layout check_permuted_output(const Dims& sizes, std::span<const Layout* const> operands,
                             DType dtype) {
  // PyTorch works in bytes, which shows where a stride that addresses nothing wraps.
  const int64_t width = element_size(dtype);
  const auto rank = std::ssize(sizes);
  boost::container::small_vector<Dims, 2> broadcast;
  for (const Layout* operand : operands) {
    Dims& strides = broadcast.emplace_back(rank, 0);
    for (int64_t own = 0, dim = rank - operand->rank(); dim < rank; ++own, ++dim) {
      if (operand->sizes[own] == sizes[dim])
        strides[dim] = wrapping_mul(operand->strides[own], width);
    }
  }
  const Dims order = order_by_stride(sizes, {broadcast.data(), broadcast.size()});
  Layout layout;
  if (order == format_order(MemoryFormat::Contiguous, rank)) {
    layout = check_new_tensor(sizes, dtype);
  } else {
    Dims strides = packed_strides(sizes, order, width);
    for (int64_t& stride : strides) stride /= width;
    layout = check_strided(sizes, strides, dtype);
  }
  cite(kElementwisePermutation, "from fastest to slowest the dimensions are {}", order);
  return layout;
}

}  // namespace stridewise::spec
