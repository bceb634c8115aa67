// What holds for the two nested layouts, whatever the op.
#pragma once

#include "spec/rules/views/result.h"
#include "spec/tensor.h"

namespace stridewise::spec {

// Larger batches are `Unsupported`: a tensor with stride 0 could ask for any number of rows.
inline constexpr int64_t kMaxBatch = int64_t{1} << 26;

inline constexpr Aspects kDecidesContents = kDecidesElements | Aspects{Aspect::Aliasing};

inline const Rule kStridedPacked{{
    .id = "strided.packed",
    .statement = "New strided components are packed: each begins where the one before ends, from "
                 "offset 0, and each stride is the product of the later sizes, even if that is 0.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kStridedViewLayout{{
    .id = "strided.view-layout",
    .statement = "In a view of a strided nested tensor, each component has the strides and offset "
                 "that the dense op would give it.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kStridedSpareStorage{{
    .id = "strided.spare-storage",
    .statement = "The storage of a contiguous strided tensor may go on past its last component, as "
                 "after a `narrow`. What lies there is no part of the tensor.",
    .decides = {Aspect::Refusals},
}};
inline const Rule kStridedScalars{{
    .id = "strided.scalars",
    .statement = "The components of a strided nested tensor may have rank 0.",
    .decides = {Aspect::Refusals},
}};

inline const Rule kJaggedViewLayout{{
    .id = "jagged.view-layout",
    .statement = "A view of a jagged tensor that keeps the batch and the ragged dimension whole "
                 "applies the dense op to the values, and keeps the offsets and lengths.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kJaggedUnusedValues{{
    .id = "jagged.unused-values",
    .statement = "The components need not cover the values: the first offset may be above 0, the "
                 "last below the end, and lengths may leave holes. What they leave out is no part "
                 "of the tensor.",
    .decides = {Aspect::Refusals},
}};
inline const Rule kJaggedSharedValues{{
    .id = "jagged.shared-values",
    .statement = "With `lengths`, components may overlap, so that together they are longer than "
                 "the values.",
    .decides = {Aspect::Refusals},
}};

inline const Rule kNestedEmptyBatch{{
    .id = "nested.empty-batch",
    .statement = "A nested tensor may have no components. It still has a dtype and a rank.",
    .decides = {Aspect::Refusals},
}};
inline const Rule kNestedAnyLayout{{
    .id = "nested.any-layout",
    .statement = "An op does the same to each component of a nested tensor that has holes, is "
                 "transposed or is not contiguous. For some ops PyTorch refuses these.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};
inline const Rule kNestedTotalFits{{
    .id = "nested.total-fits",
    .statement = "The lengths of new components add up to a number that fits in int64.",
    .error = {ErrorType::RuntimeError, "the components together are longer than int64 can count",
              true},
}};

// Ends a loop over the batch that would have refused by `rule`: cheaper than a `require` a row.
inline void accept(const Rule& rule) { require(true, rule); }

// The layout that `strided.packed` gives a component.
inline Layout packed_component(Dims sizes, int64_t offset) {
  Layout layout{std::move(sizes), {}, offset};
  layout.strides.resize(layout.sizes.size());
  int64_t stride = 1;
  for (int64_t dim = layout.rank() - 1; dim >= 0; --dim) {
    layout.strides[dim] = stride;
    stride = wrapping_mul(stride, layout.sizes[dim]) & INT64_MAX;
  }
  return layout;
}

inline int64_t check_total(Wide total) {
  require(total <= INT64_MAX, kNestedTotalFits);
  return static_cast<int64_t>(total);
}

inline void check_batch(int64_t batch) {
  if (batch > kMaxBatch) {
    throw Unsupported(fmt::format("a nested tensor has at most {} components", kMaxBatch));
  }
}

}  // namespace stridewise::spec
