#include "spec/rules/nested/padding.h"

#include <algorithm>

#include "reference/copies/conversion.h"
#include "reference/copies/destination.h"
#include "reference/nested/components.h"
#include "reference/nested/nested.h"
#include "spec/ops.h"
#include "spec/rules/copies/formats.h"
#include "spec/rules/copies/values.h"

namespace stridewise::reference::nested {
namespace {

// The batch, then the largest sizes of `components`, starting from `least`.
Dims longest_sizes(const TensorList& components, Dims least) {
  for (const Tensor& component : components) {
    for (int64_t dim = 0; dim < component.rank(); ++dim) {
      least[dim] = std::max(least[dim], component.sizes()[dim]);
    }
  }
  least.insert(least.begin(), std::ssize(components));
  return least;
}

Tensor pad(DType dtype, const TensorList& components, const Layout& layout, const Scalar& value) {
  Tensor result = new_tensor(dtype, layout);
  const DType given = spec::dtype_of(value);
  const Datum padding = converted({to_element(value, given)}, given, dtype);
  for_each_index(layout.sizes, [&](const Dims& index) {
    const Dims inner(index.begin() + 1, index.end());
    const bool inside = index[0] < std::ssize(components) &&
                        std::ranges::equal(inner, components[index[0]].sizes(), std::less{});
    write(result, index, inside ? read(components[index[0]], inner) : padding);
  });
  cite(spec::kPaddedStrides);
  return result;
}

// `regular` are the dimensions in which all components have one size.
void cite_sizes(const Dims& longest, const std::optional<Dims>& output_size,
                const std::function<bool(int64_t)>& regular) {
  if (!output_size) return cite(spec::kPaddedWidth, "the longest sizes are {}", longest);
  cite(spec::kPaddedOutputSize);
  for (int64_t dim = 0; dim < std::ssize(longest); ++dim) {
    const int64_t size = (*output_size)[dim];
    if (size < longest[dim]) cite(spec::kPaddedTruncates, "{} becomes {}", longest[dim], size);
    if (size > longest[dim] && (dim == 0 || regular(dim))) {
      cite(spec::kPaddedWider, "dimension {} grows from {} to {}", dim, longest[dim], size);
    }
  }
}

Tensor pad_strided(const StridedNested& self, const Scalar& padding,
                   const std::optional<Dims>& output_size) {
  const TensorList components = components_of(self);
  const Dims longest = longest_sizes(components, Dims(self.rank() - 1, 0));
  const auto regular = [&](int64_t dim) {
    return std::ranges::all_of(
        components, [&](const Tensor& each) { return each.sizes()[dim - 1] == longest[dim]; });
  };
  bool uneven = false;
  for (int64_t dim = 1; dim < self.rank(); ++dim) uneven |= !regular(dim);

  cite_oddities(self);
  if (!is_packed(self)) cite(spec::kNestedAnyLayout);
  if (self.batch() > 0 && std::ranges::count(components, 0, &Tensor::numel) == self.batch()) {
    cite(spec::kPaddedAllEmpty);
  }
  cite(spec::kPaddedElements);
  const spec::Padded padded =
      spec::check_strided_padding(self.dtype, longest, uneven, padding, output_size);
  if (self.batch() == 0 && self.rank() > 1 && !output_size) cite(spec::kPaddedNoComponents);
  cite_sizes(longest, output_size, regular);
  return pad(self.dtype, components, row_major(padded.sizes), padded.padding);
}

Tensor pad_jagged(const Jagged& self, const Scalar& padding,
                  const std::optional<Dims>& output_size) {
  const TensorList components = components_of(self);
  Dims least = self.values.sizes();
  least[self.ragged_dim - 1] = 0;
  const Dims longest = longest_sizes(components, least);

  cite_oddities(self);
  if (self.rows->lengths) cite(spec::kPaddedHoles);
  cite(spec::kPaddedElements);
  spec::Padded padded =
      spec::check_jagged_padding(self.values.dtype, longest, self.ragged_dim, padding, output_size);
  cite_sizes(longest, output_size, [&](int64_t dim) { return dim != self.ragged_dim; });

  std::swap(padded.sizes[1], padded.sizes[self.ragged_dim]);
  Layout layout = row_major(padded.sizes);
  std::swap(layout.sizes[1], layout.sizes[self.ragged_dim]);
  std::swap(layout.strides[1], layout.strides[self.ragged_dim]);
  return pad(self.values.dtype, components, layout, padded.padding);
}

Jagged padded_to_jagged(const Tensor& self, const Dims& lengths) {
  cite(spec::kUnpaddedExists);
  const Dims sizes = spec::check_padded_to_jagged(self.sizes(), lengths);
  Jagged result =
      cut_into(new_tensor(self.dtype, spec::check_new_tensor(sizes, self.dtype)), lengths, 1);
  for (int64_t row = 0; row < result.batch(); ++row) {
    const Tensor component = result.component(row);
    for_each_index(component.sizes(), [&](const Dims& index) {
      Dims source = index;
      source.insert(source.begin(), row);
      write(component, index, read(self, source));
    });
  }
  cite(spec::kUnpaddedComponents);
  cite(spec::kUnpaddedLayout);
  return result;
}

}  // namespace

void implement_padding(Backend& backend) {
  backend.implement(ops::to_padded_tensor, pad_strided);
  backend.implement(ops::to_padded_tensor, pad_jagged);
  backend.implement(ops::padded_to_jagged, padded_to_jagged);
}

}  // namespace stridewise::reference::nested
