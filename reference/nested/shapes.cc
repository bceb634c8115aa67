#include "spec/rules/nested/shapes.h"

#include <algorithm>

#include "reference/nested/components.h"
#include "reference/nested/nested.h"
#include "reference/views/views.h"
#include "spec/ops.h"

namespace stridewise::reference::nested {
namespace {

template <class Nested>
Nested alias_nested(const Nested& self) {
  cite(spec::kNestedAliasComponents);
  return self;
}

StridedNested transpose_strided(const StridedNested& self, int64_t dim0, int64_t dim1) {
  std::tie(dim0, dim1) = spec::check_transpose(self, dim0, dim1);
  StridedNested result = each_component(self, self.rank() - 1, [&](const Tensor& component) {
    return transpose(component, dim0, dim1);
  });
  cite(spec::kNestedTransposeEach);
  if (dim0 == dim1) cite(spec::kNestedTransposeSameDim);
  return result;
}

Jagged transpose_jagged(const Jagged& self, int64_t dim0, int64_t dim1) {
  std::tie(dim0, dim1) = spec::check_transpose(self, dim0, dim1);
  Jagged result{transpose(self.values, dim0, dim1), self.rows, self.ragged_dim};
  if (self.ragged_dim == dim0 + 1) result.ragged_dim = dim1 + 1;
  if (self.ragged_dim == dim1 + 1) result.ragged_dim = dim0 + 1;
  cite(spec::kJaggedViewLayout);
  cite(spec::kNestedTransposeEach, "the ragged dimension is now {}", result.ragged_dim);
  if (dim0 == dim1) cite(spec::kNestedTransposeSameDim);
  return result;
}

StridedNested unsqueeze_strided(const StridedNested& self, int64_t dim) {
  dim = spec::check_unsqueeze(self, dim);
  StridedNested result = each_component(
      self, self.rank(), [&](const Tensor& component) { return unsqueeze(component, dim); });
  cite_oddities(self);
  cite(spec::kNestedUnsqueezeEach);
  return result;
}

Jagged unsqueeze_jagged(const Jagged& self, int64_t dim) {
  dim = spec::check_unsqueeze(self, dim);
  Jagged result{unsqueeze(self.values, dim), self.rows,
                dim + 1 <= self.ragged_dim ? self.ragged_dim + 1 : self.ragged_dim};
  cite(spec::kJaggedViewLayout);
  cite(spec::kNestedUnsqueezeEach, "the ragged dimension is now {}", result.ragged_dim);
  return result;
}

// Checks the new shape against every component, and says whether all can be viewed in it.
bool check_viewable(std::string_view op, const StridedNested& self, const Dims& shape) {
  spec::check_strided_shape(op, self.batch(), shape);
  bool viewable = true;
  for (const Tensor& component : components_of(self)) {
    const Dims sizes = spec::component_shape(shape, component.sizes());
    viewable &= view_layout(component.layout, sizes).has_value();
  }
  return viewable;
}

StridedNested view_each(const StridedNested& self, const Dims& shape) {
  return each_component(self, std::ssize(shape) - 1, [&](const Tensor& component) {
    return view(component, spec::component_shape(shape, component.sizes()));
  });
}

void cite_kept_sizes(const Dims& shape) {
  if (std::ranges::count(shape, -1) > 0) cite(spec::kNestedViewKeeps);
}

StridedNested view_strided(const StridedNested& self, const Dims& shape) {
  check_viewable("view", self, shape);
  StridedNested result = view_each(self, shape);
  cite(spec::kNestedViewEach);
  cite_kept_sizes(shape);
  return result;
}

StridedNested reshape_strided(const StridedNested& self, const Dims& shape) {
  const bool viewable = check_viewable("reshape", self, shape);
  StridedNested source = self;
  if (!viewable) {
    source = allocate_packed(self.dtype, self.rank() - 1, components_of(self));
    copy_components(components_of(source), components_of(self));
  }
  StridedNested result = view_each(source, shape);
  cite(spec::kNestedReshapeEach);
  cite(spec::kNestedReshapeStrided, "{} component has a view", viewable ? "every" : "not every");
  cite_kept_sizes(shape);
  return result;
}

Jagged view_jagged(const Jagged& self, const Dims& shape) {
  Jagged result{view(self.values, spec::values_shape(self, shape)), self.rows};
  cite(spec::kJaggedViewLayout);
  cite(spec::kNestedViewEach);
  return result;
}

Jagged reshape_jagged(const Jagged& self, const Dims& shape) {
  Jagged result = view_jagged(contiguous_jagged(self, MemoryFormat::Contiguous), shape);
  cite(spec::kNestedReshapeEach);
  cite(spec::kNestedReshapeJagged);
  return result;
}

}  // namespace

void implement_shapes(Backend& backend) {
  backend.implement(ops::alias, alias_nested<StridedNested>);
  backend.implement(ops::alias, alias_nested<Jagged>);
  backend.implement(ops::transpose, transpose_strided);
  backend.implement(ops::transpose, transpose_jagged);
  backend.implement(ops::unsqueeze, unsqueeze_strided);
  backend.implement(ops::unsqueeze, unsqueeze_jagged);
  backend.implement(ops::view, view_strided);
  backend.implement(ops::view, view_jagged);
  backend.implement(ops::reshape, reshape_strided);
  backend.implement(ops::reshape, reshape_jagged);
}

}  // namespace stridewise::reference::nested
