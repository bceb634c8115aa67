// The rules of `view`, `reshape`, `flatten` and `unflatten`.
#pragma once

#include "spec/rules/views/result.h"

namespace stridewise::spec {

inline const Rule kShapeOneInferred{{
    .id = "shape.one-inferred",
    .statement = "At most one size of a new shape is -1.",
    .error = {ErrorType::RuntimeError, "only one dimension can be inferred"},
}};
inline const Rule kShapeNotNegative{{
    .id = "shape.not-negative",
    .statement = "No size of a new shape is below -1.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "invalid shape dimension {} at index {} of shape {}"},
}};
inline const Rule kShapeProductFits{{
    .id = "shape.product-fits",
    .statement = "The product of a new shape never wraps around: sizes that multiply past int64 "
                 "fit only an empty tensor, and only with a -1 before the product passes 2^64.",
    .error = {ErrorType::RuntimeError, "the sizes {} multiply to more than int64 holds", true},
}};
inline const Rule kShapeSameCount{{
    .id = "shape.same-count",
    .statement = "A new shape has as many elements as the old one. If it has a -1, some size in "
                 "that place makes it so.",
    .error = {ErrorType::RuntimeError, "shape '{}' is invalid for input of size {}"},
}};
inline const Rule kShapeUnambiguous{{
    .id = "shape.unambiguous",
    .statement = "A new shape does not have both a -1 and a 0.",
    .error = {ErrorType::RuntimeError,
              "cannot reshape tensor of 0 elements into shape {} because the unspecified "
              "dimension size -1 can be any value and is ambiguous"},
}};
inline const Rule kShapeInferred{{
    .id = "shape.inferred",
    .statement = "A -1 stands for the number of elements divided by the product of the other "
                 "sizes. For an empty tensor that is 0.",
    .decides = {Aspect::Shape},
}};

inline const Rule kViewAddresses{{
    .id = "view.addresses",
    .statement = "The result has the new shape and shares the storage. In row-major order of its "
                 "indices it visits the same addresses as `self` does.",
    .decides = kDecidesView,
}};
inline const Rule kViewChunks{{
    .id = "view.chunks",
    .statement = "Leaving out sizes of 1, cut the old dimensions into chunks wherever a stride is "
                 "not the next one's size times its stride. A view exists exactly if the new "
                 "dimensions can be cut into chunks with the same numbers of elements.",
    .decides = {Aspect::Refusals},
    .error = {ErrorType::RuntimeError,
              "view size is not compatible with input tensor's size and stride (at least one "
              "dimension spans across two contiguous subspaces). Use .reshape(...) instead."},
}};
inline const Rule kViewUnitStrides{{
    .id = "view.unit-strides",
    .statement = "A dimension of size 1 gets the size times the stride of the next dimension of "
                 "the result, even if the shape is unchanged. In last place it gets the last "
                 "stride of `self`, or 1 if that has rank 0.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};
inline const Rule kViewEmpty{{
    .id = "view.empty",
    .statement = "An empty tensor can be viewed in every empty shape, whatever its strides.",
    .decides = {Aspect::Refusals},
}};
inline const Rule kViewEmptyStrides{{
    .id = "view.empty-strides",
    .statement = "An empty view keeps the offset, and the strides too if the shape is unchanged. "
                 "Otherwise they are row-major, with a size of 0 counted as 1.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};

inline const Rule kReshapeView{{
    .id = "reshape.view",
    .statement = "If `view` accepts the shape, the result is that view.",
    .decides = {Aspect::Aliasing},
}};
inline const Rule kReshapeCopy{{
    .id = "reshape.copy",
    .statement = "If no view exists, the result is on a new storage. It has the new shape and the "
                 "elements of `self` in the same row-major order.",
    .decides = {Aspect::Shape, Aspect::Values, Aspect::Aliasing, Aspect::Refusals},
}};
inline const Rule kReshapeCopyStrides{{
    .id = "reshape.copy-strides",
    .statement = "A copy is row-major, at offset 0.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};

inline const Rule kFlattenOrdered{{
    .id = "flatten.ordered",
    .statement = "`start_dim` does not come after `end_dim`.",
    .error = {ErrorType::RuntimeError,
              "flatten() has invalid args: start_dim cannot come after end_dim"},
}};
inline const Rule kFlattenShape{{
    .id = "flatten.shape",
    .statement = "The result is the `reshape` in which the sizes from `start_dim` to `end_dim`, "
                 "both included, are replaced by their product. Rank 0 gives the shape (1).",
    .decides = {Aspect::Shape},
}};
inline const Rule kFlattenOneDim{{
    .id = "flatten.one-dim",
    .statement = "If the range is one dimension, the result is `self`, with every stride kept.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};

inline const Rule kUnflattenNotEmpty{{
    .id = "unflatten.not-empty",
    .statement = "`sizes` has at least one entry.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "unflatten: sizes must be non-empty"},
}};
inline const Rule kUnflattenHasDims{{
    .id = "unflatten.has-dims",
    .statement = "`self` has at least one dimension.",
    .error = {ErrorType::RuntimeError,
              "unflatten got an unexpected error:\nthe tensor has no dimensions"},
}};
inline const Rule kUnflattenInferable{{
    .id = "unflatten.inferable",
    .statement = "The only negative entry of `sizes` is at most one -1, and then none is 0.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "unflatten got an unexpected error:\nno shape can be inferred from {}"},
}};
inline const Rule kUnflattenProduct{{
    .id = "unflatten.product",
    .statement = "`sizes` multiply to the size of `dim`. If one is -1, some size in that place "
                 "makes it so.",
    .error = {ErrorType::RuntimeError,
              "unflatten: Provided sizes {} don't multiply up to the size of dim {} ({}) in the "
              "input tensor"},
}};
inline const Rule kUnflattenShape{{
    .id = "unflatten.shape",
    .statement = "The result is the `view` in which `sizes` replace the size of `dim`. That view "
                 "always exists.",
    .decides = {Aspect::Shape},
}};

// Checks a new shape for `count` elements, and returns it with its -1 resolved.
Dims infer_shape(const Dims& shape, int64_t count);

// The dimensions from `first` to `last`, both included.
struct DimRange {
  int64_t first;
  int64_t last;
};
DimRange check_flatten(const Dims& sizes, int64_t start_dim, int64_t end_dim);
Dims flattened_shape(const Dims& sizes, DimRange range);

// Checks the arguments, and returns the whole new shape.
Dims unflattened_shape(const Dims& sizes, int64_t dim, const Dims& parts);

// The view of an empty `input`. Refuses sizes that multiply too far before they meet a 0.
Layout empty_view(const Layout& input, const Dims& sizes);
// Completes a view of `input`, which is not empty, whose other strides are known.
void set_unit_strides(const Layout& input, Layout& view);

}  // namespace stridewise::spec
