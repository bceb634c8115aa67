// Writes that overlap themselves or what they read. Each is defined, refused or open.
#pragma once

#include "spec/rule.h"
#include "spec/tensor.h"

namespace stridewise::spec {

inline const Rule kOverlapDisjoint{{
    .id = "overlap.disjoint",
    .statement = "A destination may share a storage with a source. An element is defined if its "
                 "source is not overwritten, however the two are interleaved.",
    .decides = {Aspect::Values},
}};
inline const Rule kOverlapInPlace{{
    .id = "overlap.in-place",
    .statement = "An element that overwrites only its own source is defined: it is read before it "
                 "is written.",
    .decides = {Aspect::Values},
}};
inline const Rule kOverlapFill{{
    .id = "overlap.fill",
    .statement =
        "`fill_` is defined on a tensor that overlaps itself, since every write is the same.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kOverlapSameView{{
    .id = "overlap.same-view",
    .statement = "`copy_` does nothing if both sides have the same storage, dtype and layout, even "
                 "one that overlaps itself.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};

inline const Rule kOverlapExpanded{{
    .id = "overlap.expanded",
    .statement = "The destination of `copy_`, `neg` or `add` is empty or has no stride of 0 on a "
                 "dimension longer than 1.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "unsupported operation: more than one element of the written-to tensor refers to a "
              "single memory location. Please clone() the tensor before performing the operation."},
}};
inline const Rule kOverlapPartial{{
    .id = "overlap.partial",
    .statement = "If the destination of `copy_`, `neg` or `add` and a source are both dense and "
                 "share a byte, they cover the same bytes and have the same strides.",
    .scope = Scope::Convention,
    .error =
        {ErrorType::RuntimeError,
         "unsupported operation: some elements of the input tensor and the written-to tensor refer "
         "to a single memory location. Please clone() the tensor before performing the operation."},
}};

inline const Rule kOverlapManyWriters{{
    .id = "overlap.many-writers",
    .statement = "Where a write is not refused, an address that several elements write to is open.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kOverlapOverwrittenSource{{
    .id = "overlap.overwritten-source",
    .statement = "Where a write is not refused, an element is open if another element overwrites "
                 "its source.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};

inline void check_not_expanded(const Layout& destination) {
  bool expanded = false;
  for (int64_t dim = 0; dim < destination.rank(); ++dim) {
    expanded |= destination.sizes[dim] > 1 && destination.strides[dim] == 0;
  }
  require(!expanded || destination.empty(), kOverlapExpanded);
}

inline bool is_same_view(const Tensor& left, const Tensor& right) {
  return left.storage == right.storage && left.dtype == right.dtype && left.layout == right.layout;
}

}  // namespace stridewise::spec
