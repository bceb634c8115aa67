#include "optimized/nested/shapes.h"

#include "optimized/nested/copying.h"
#include "optimized/nested/packing.h"
#include "optimized/views/views.h"
#include "spec/rules/nested/shapes.h"
#include "spec/rules/views/shape.h"

namespace stridewise::optimized::nested {
namespace {

// Nothing if some component has no view. The shape is checked against all of them even so.
std::optional<StridedNested> try_view(const StridedNested& self, const Dims& shape) {
  bool viewable = true;
  StridedNested result = view_each(self, std::ssize(shape) - 1, [&](const Tensor& component) {
    Dims sizes = spec::component_shape(shape, component.sizes());
    std::optional<Layout> layout = view_layout(component.layout, sizes);
    viewable &= layout.has_value();
    return Tensor{.layout = layout ? std::move(*layout) : row_major(std::move(sizes))};
  });
  if (!viewable) return std::nullopt;
  return result;
}

}  // namespace

StridedNested transpose(const StridedNested& self, int64_t dim0, int64_t dim1) {
  const auto dims = spec::check_transpose(self, dim0, dim1);
  return view_each(self, self.rank() - 1, [&](const Tensor& component) {
    return optimized::transpose(component, dims.first, dims.second);
  });
}

Jagged transpose(const Jagged& self, int64_t dim0, int64_t dim1) {
  const auto [first, second] = spec::check_transpose(self, dim0, dim1);
  const int64_t ragged = self.ragged_dim - 1;
  const bool moves = ragged == first || ragged == second;
  return {optimized::transpose(self.values, first, second), self.rows,
          (moves ? first + second - ragged : ragged) + 1};
}

StridedNested unsqueeze(const StridedNested& self, int64_t dim) {
  dim = spec::check_unsqueeze(self, dim);
  return view_each(self, self.rank(),
                   [&](const Tensor& component) { return optimized::unsqueeze(component, dim); });
}

Jagged unsqueeze(const Jagged& self, int64_t dim) {
  dim = spec::check_unsqueeze(self, dim);
  return {optimized::unsqueeze(self.values, dim), self.rows,
          self.ragged_dim + (dim < self.ragged_dim ? 1 : 0)};
}

StridedNested view(const StridedNested& self, const Dims& size) {
  spec::check_strided_shape("view", self.batch(), size);
  std::optional<StridedNested> result = try_view(self, size);
  require(result.has_value(), spec::kViewChunks);
  return std::move(*result);
}

Jagged view(const Jagged& self, const Dims& size) {
  return {optimized::view(self.values, spec::values_shape(self, size)), self.rows};
}

StridedNested reshape(Device& device, const StridedNested& self, const Dims& shape) {
  spec::check_strided_shape("reshape", self.batch(), shape);
  if (std::optional<StridedNested> result = try_view(self, shape)) return std::move(*result);
  return view(pack(device, self), shape);
}

Jagged reshape(Device& device, const Jagged& self, const Dims& shape) {
  return view(contiguous(device, self), shape);
}

}  // namespace stridewise::optimized::nested
