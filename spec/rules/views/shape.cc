#include "spec/rules/views/shape.h"

#include <algorithm>
#include <span>

namespace stridewise::spec {
namespace {

constexpr Wide kTooLarge = Wide{INT64_MAX} + 1;

// The product of the sizes other than -1, or `kTooLarge`.
Wide known_product(std::span<const int64_t> sizes) {
  Wide product = 1;
  for (const int64_t size : sizes) {
    if (size != -1) product = std::min(product * size, kTooLarge);
  }
  return product;
}

// A shape with no size below -1, and at most one of -1, proposed for `count` elements.
class Proposal {
 public:
  Proposal(const Dims& shape, int64_t count)
      : sizes_(shape),
        count_(count),
        known_(known_product({shape.data(), shape.size()})),
        inferred_(std::ranges::find(shape, -1) - shape.begin()) {
    if (infers()) sizes_[inferred_] = 0;
    const bool too_large = known_ == kTooLarge;
    require(!too_large || (count == 0 && checked_numel(sizes_)), kShapeProductFits, shape);
    if (too_large) cite(kOverflowValid);
  }

  bool has_count() const {
    return known_ == count_ || (infers() && known_ > 0 && (count_ == 0 || count_ % divisor() == 0));
  }
  bool ambiguous() const { return infers() && known_ == 0; }
  Dims resolve() && {
    if (infers() && count_ > 0) sizes_[inferred_] = count_ / divisor();
    return std::move(sizes_);
  }

 private:
  bool infers() const { return inferred_ < std::ssize(sizes_); }
  int64_t divisor() const { return static_cast<int64_t>(known_); }

  Dims sizes_;
  int64_t count_;
  Wide known_;
  int64_t inferred_;
};

}  // namespace

Dims infer_shape(const Dims& shape, int64_t count) {
  check_not_far_negative(shape);
  int64_t inferred = 0;
  for (int64_t dim = 0; dim < std::ssize(shape); ++dim) {
    if (shape[dim] >= 0) continue;
    require(shape[dim] == -1, kShapeNotNegative, shape[dim], dim, shape);
    require(++inferred == 1, kShapeOneInferred);
  }
  Proposal proposal(shape, count);
  require(proposal.has_count(), kShapeSameCount, shape, count);
  require(!proposal.ambiguous(), kShapeUnambiguous, shape);
  check_rank(shape);
  return std::move(proposal).resolve();
}

DimRange check_flatten(const Dims& sizes, int64_t start_dim, int64_t end_dim) {
  const DimRange range{wrap_dim(start_dim, std::ssize(sizes)),
                       wrap_dim(end_dim, std::ssize(sizes))};
  require(range.first <= range.last, kFlattenOrdered);
  return range;
}

Dims flattened_shape(const Dims& sizes, DimRange range) {
  if (sizes.empty()) return {1};
  const std::size_t merged = range.last - range.first + 1;
  Dims shape(sizes.begin(), sizes.begin() + range.first);
  shape.push_back(check_size(known_product({&sizes[range.first], merged})));
  shape.insert(shape.end(), sizes.begin() + range.last + 1, sizes.end());
  return shape;
}

Dims unflattened_shape(const Dims& sizes, int64_t dim, const Dims& parts) {
  require(!parts.empty(), kUnflattenNotEmpty);
  dim = wrap_dim(dim, std::ssize(sizes));
  require(!sizes.empty(), kUnflattenHasDims);
  require(std::ranges::min(parts) >= -1 && std::ranges::count(parts, -1) <= 1, kUnflattenInferable,
          parts);
  Proposal proposal(parts, sizes[dim]);
  require(proposal.has_count(), kUnflattenProduct, parts, dim, sizes[dim]);
  require(!proposal.ambiguous(), kUnflattenInferable, parts);
  Dims shape = std::move(proposal).resolve();
  shape.insert(shape.begin(), sizes.begin(), sizes.begin() + dim);
  shape.insert(shape.end(), sizes.begin() + dim + 1, sizes.end());
  return shape;
}

Layout empty_view(const Layout& input, const Dims& sizes) {
  cite(kViewEmptyStrides);
  if (sizes == input.sizes) return input;
  Layout view{sizes, Dims(sizes.size(), 1), input.offset};
  for (int64_t dim = view.rank() - 1; dim > 0; --dim) {
    view.strides[dim - 1] = wrap_idle(Wide{view.strides[dim]} * std::max<int64_t>(sizes[dim], 1));
  }
  check_result(sizes);
  return view;
}

void set_unit_strides(const Layout& input, Layout& view) {
  Wide next = input.strides.empty() ? 1 : input.strides.back();
  for (int64_t dim = view.rank() - 1; dim >= 0; --dim) {
    if (view.sizes[dim] == 1) {
      cite(kViewUnitStrides);
      view.strides[dim] = wrap_idle(next);
    }
    next = Wide{view.sizes[dim]} * view.strides[dim];
  }
}

}  // namespace stridewise::spec
