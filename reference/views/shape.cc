// `view`, `reshape`, `flatten` and `unflatten`.
#include "spec/rules/views/shape.h"

#include <algorithm>

#include "reference/elements.h"
#include "reference/views/mapping.h"
#include "reference/views/views.h"
#include "spec/ops.h"

namespace stridewise::reference {
namespace {

// How many places further on, in row-major order, one step along `dim` leads.
int64_t places_per_step(const Dims& sizes, int64_t dim) {
  return numel(Dims(sizes.begin() + dim + 1, sizes.end()));
}

// Names the neighbouring dimensions of `input` that one dimension of `sizes` would have to join,
// although the addresses jump between them.
void cite_obstacle(const Layout& input, const Dims& sizes, const std::vector<int64_t>& wanted) {
  std::optional<int64_t> inner;
  for (int64_t outer = input.rank() - 1; outer >= 0; --outer) {
    if (input.sizes[outer] == 1) continue;
    const int64_t seam = places_per_step(input.sizes, outer);
    const int64_t step = inner ? places_per_step(input.sizes, *inner) : 0;
    const int64_t even = wanted[seam - step] + wanted[step] - 2 * wanted[0];
    for (int64_t dim = 0; inner && dim < std::ssize(sizes); ++dim) {
      const int64_t places = places_per_step(sizes, dim);
      if (places < seam && seam < places * sizes[dim] && input.strides[outer] != even) {
        return cite(spec::kViewChunks,
                    "new dimension {} would span dimensions {} and {} of {}, but the stride of {} "
                    "is {}, not {} x {} = {}",
                    dim, outer, *inner, input, outer, input.strides[outer], input.sizes[*inner],
                    input.strides[*inner], even);
      }
    }
    inner = outer;
  }
}

void cite_inference(const Dims& shape, const Dims& sizes) {
  if (std::ranges::count(shape, -1) > 0) cite(spec::kShapeInferred, "the shape is {}", sizes);
}

Tensor reshape(const Tensor& self, const Dims& shape) {
  const Dims sizes = spec::infer_shape(shape, self.numel());
  Tensor result;
  if (const std::optional<Layout> layout = view_layout(self.layout, sizes)) {
    cite(spec::kReshapeView);
    result = self.with(*layout);
  } else {
    cite(spec::kReshapeCopy);
    cite(spec::kReshapeCopyStrides);
    result = allocate(self.dtype, row_major(sizes));
    const std::vector<int64_t> sources = addresses(self.layout);
    auto source = sources.begin();
    for_each_index(sizes,
                   [&](const Dims& index) { write(result, index, read_address(self, *source++)); });
  }
  cite_inference(shape, sizes);
  return result;
}

Tensor flatten(const Tensor& self, int64_t start_dim, int64_t end_dim) {
  const spec::DimRange range = spec::check_flatten(self.sizes(), start_dim, end_dim);
  const Dims shape = spec::flattened_shape(self.sizes(), range);
  Tensor result = self;
  if (self.rank() > 0 && range.first == range.last) {
    cite(spec::kViewAddresses);
    cite(spec::kFlattenOneDim);
  } else {
    result = reshape(self, shape);
  }
  cite(spec::kFlattenShape, "the shape is {}", shape);
  return result;
}

Tensor unflatten(const Tensor& self, int64_t dim, const Dims& sizes) {
  const Dims shape = spec::unflattened_shape(self.sizes(), dim, sizes);
  Tensor result = view(self, shape);
  cite(spec::kUnflattenShape, "the shape is {}", shape);
  return result;
}

}  // namespace

std::optional<Layout> view_layout(const Layout& input, const Dims& sizes) {
  if (input.empty()) {
    cite(spec::kViewAddresses);
    cite(spec::kViewEmpty);
    cite_vast_sizes(sizes);
    return spec::empty_view(input, sizes);
  }
  const std::vector<int64_t> wanted = addresses(input);
  Layout view{sizes, Dims(sizes.size(), 0), wanted[0]};
  for (int64_t dim = 0; dim < view.rank(); ++dim) {
    if (sizes[dim] > 1) view.strides[dim] = wanted[places_per_step(sizes, dim)] - wanted[0];
  }
  bool same = true;
  auto next = wanted.begin();
  for_each_index(sizes, [&](const Dims& index) {
    same = same && wide_address(view, Index(index.begin(), index.end())) == *next++;
  });
  if (!same) {
    cite_obstacle(input, sizes, wanted);
    return std::nullopt;
  }
  cite(spec::kViewChunks, "no dimension of {} spans a jump in the addresses of {}", sizes, input);
  cite(spec::kViewAddresses);
  spec::set_unit_strides(input, view);
  return view;
}

Tensor view(const Tensor& self, const Dims& size) {
  const Dims sizes = spec::infer_shape(size, self.numel());
  const std::optional<Layout> layout = view_layout(self.layout, sizes);
  require(layout.has_value(), spec::kViewChunks);
  cite_inference(size, sizes);
  return self.with(*layout);
}

void implement_shape_views(Backend& backend) {
  backend.implement(ops::view, view);
  backend.implement(ops::reshape, reshape);
  backend.implement(ops::flatten, flatten);
  backend.implement(ops::unflatten, unflatten);
}

}  // namespace stridewise::reference
