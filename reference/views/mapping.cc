#include "reference/views/mapping.h"

#include <algorithm>
#include <stdexcept>

#include "reference/elements.h"

namespace stridewise::reference {

Wide wide_address(const Layout& layout, const Index& index) {
  Wide result = layout.offset;
  for (int64_t dim = 0; dim < layout.rank(); ++dim) result += index[dim] * layout.strides[dim];
  return result;
}

Layout layout_through(const Dims& sizes, const std::function<Wide(Index&)>& address_of) {
  cite_idle_strides(sizes);
  cite_vast_sizes(sizes);
  Index index(sizes.size(), 0);
  const Wide origin = address_of(index);
  Layout layout{sizes, Dims(sizes.size()), spec::wrap_idle(origin)};
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    index.assign(sizes.size(), 0);
    index[dim] = 1;
    layout.strides[dim] = spec::wrap_idle(address_of(index) - origin);
  }
  spec::check_result(sizes);
  // A view that is too large to list can still be narrowed by a later step.
  if (layout.numel() > kMaxElements) return layout;
  for_each_index(sizes, [&](const Dims& each) {
    index.assign(each.begin(), each.end());
    if (address(layout, each) != address_of(index)) {
      throw std::logic_error("the reference found no strides for a view");
    }
  });
  return layout;
}

Tensor view_through(const Tensor& self, const Dims& sizes,
                    const std::function<void(Index&)>& to_source) {
  return self.with(layout_through(sizes, [&](Index& index) {
    to_source(index);
    return wide_address(self.layout, index);
  }));
}

void cite_idle_strides(const Dims& sizes) {
  if (!sizes.empty() && std::ranges::min(sizes) <= 1) cite(spec::kIdleContinued);
}

void cite_vast_sizes(const Dims& sizes) {
  Wide bytes = element_size(DType::Complex128);
  for (const int64_t size : sizes) {
    bytes *= std::max<int64_t>(size, 1);
    if (bytes > INT64_MAX) return cite(spec::kSizesVast);
  }
}

Wide count_while(const std::function<bool(Wide)>& holds) {
  // Counts in leaps, because a dimension with stride 0 can have any size.
  Wide count = 0;
  Wide leap = 1;
  while (holds(leap - 1)) leap *= 2;
  for (leap /= 2; leap > 0; leap /= 2) {
    if (holds(count + leap - 1)) count += leap;
  }
  return count;
}

}  // namespace stridewise::reference
