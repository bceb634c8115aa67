// Builds a view from a statement of which element goes where.
#pragma once

#include <functional>

#include "spec/rules/views/result.h"
#include "spec/tensor.h"

namespace stridewise::reference {

using spec::Wide;

// Wide, so that an index past the sizes, which idle strides are taken from, is exact.
using Index = boost::container::small_vector<Wide, 6>;

Wide wide_address(const Layout& layout, const Index& index);

// The layout of `sizes` that has each index at `address_of(index)`. Such a layout must exist.
Layout layout_through(const Dims& sizes, const std::function<Wide(Index&)>& address_of);

// The view of `sizes` in which each index, once `to_source` has changed it, is that of `self`.
Tensor view_through(const Tensor& self, const Dims& sizes,
                    const std::function<void(Index&)>& to_source);

// Cites what applies to every view of these sizes.
void cite_idle_strides(const Dims& sizes);
void cite_vast_sizes(const Dims& sizes);

// The least number that fails `holds`. It must be at most 2^63, and all larger ones must fail too.
Wide count_while(const std::function<bool(Wide)>& holds);

}  // namespace stridewise::reference
