// Ops that copy elements to a new tensor.
#pragma once

#include <bitset>

#include "spec/options.h"
#include "spec/rule.h"
#include "spec/tensor.h"

namespace stridewise::spec {

inline const Rule kCloneElements{{
    .id = "clone.elements",
    .statement = "A copy has the sizes of `self` and the same element at every index, whatever the "
                 "two layouts.",
    .decides = kDecidesElements,
}};

inline const Rule kContiguousSelf{{
    .id = "contiguous.self",
    .statement = "A tensor that is contiguous in the format is returned as it is, with its offset "
                 "and the strides that address nothing.",
    .decides = kDecidesView,
}};
inline const Rule kContiguousCopies{{
    .id = "contiguous.copies",
    .statement =
        "A tensor that is not contiguous in the format is copied to a new one in that format.",
    .decides = {Aspect::Aliasing},
}};
inline const Rule kContiguousEmptyChannelsLast{{
    .id = "contiguous.empty-channels-last",
    .statement = "For a channels-last format even an empty tensor is copied, unless "
                 "`is_contiguous` is true of it.",
    .scope = Scope::Convention,
    .decides = {Aspect::Aliasing, Aspect::AllStrides},
}};
inline const Rule kContiguousNoPreserve{{
    .id = "contiguous.no-preserve",
    .statement = "With `preserve_format`, `self` is contiguous already.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "preserve memory format is unsupported by the contiguous operator"},
}};

inline const Rule kToSelf{{
    .id = "to.self",
    .statement = "`self` is returned as it is if neither the dtype nor the format changes and "
                 "`copy` is false.",
    .decides = kDecidesView,
}};
inline const Rule kToCopies{{
    .id = "to.copies",
    .statement = "Another dtype, another format or `copy` gives a copy in that dtype and format.",
    .decides = {Aspect::Shape, Aspect::Aliasing},
}};
inline const Rule kToSuggested{{
    .id = "to.suggested",
    .statement =
        "The format that `to` finds in `self` is the one that it suggests. So `to` may return a "
        "tensor that is not contiguous in the format asked for, and may copy one that is.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides | Aspects{Aspect::Aliasing},
}};

inline const Rule kNarrowCopyElements{{
    .id = "narrow-copy.elements",
    .statement = "The result has size `length` in `dim`, and index i there is index `start` + i of "
                 "`self`. A new result is in `contiguous_format`.",
    .decides = kDecidesElements,
}};
inline const Rule kNarrowCopyStridedOut{{
    .id = "narrow-copy.strided-out",
    .statement =
        "An `out` of the right sizes is written through its own strides, contiguous or not.",
    .decides = {Aspect::Values},
}};
inline const Rule kNarrowCopyOutDType{{
    .id = "narrow-copy.out-dtype",
    .statement = "`out` has the dtype of `self`.",
    .scope = Scope::Convention,
    .error =
        {ErrorType::RuntimeError,
         "Expected self.dtype() == output.dtype() to be true, but got false.  (Could this error "
         "message be improved?  If so, please report an enhancement request to PyTorch.)"},
}};
inline const Rule kNarrowCopyDim{{
    .id = "narrow-copy.dim",
    .statement = "`dim` is less than the rank.",
    .error = {ErrorType::RuntimeError,
              "Expected dim < static_cast<int64_t>(self_sizes.size()) to be true, but got false.  "
              "(Could this error message be improved?  If so, please report an enhancement request "
              "to PyTorch.)"},
}};
inline const Rule kNarrowCopyLength{{
    .id = "narrow-copy.length",
    .statement = "`length` is not negative, and the range ends inside the dimension.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "start ({}) + length ({}) exceeds dimension size ({})."},
}};

inline const Rule kFlipElements{{
    .id = "flip.elements",
    .statement = "The result has the sizes of `self`, and in each of `dims` its index i is index "
                 "size - 1 - i of `self`.",
    .decides = kDecidesElements,
}};
inline const Rule kFlipCopies{{
    .id = "flip.copies",
    .statement = "Since strides are never negative the result is a copy, even for no `dims`. It is "
                 "laid out by the permutation edition of `preserve_format`.",
    .scope = Scope::Convention,
    .decides = {Aspect::Aliasing},
}};
inline const Rule kFlipDistinct{{
    .id = "flip.distinct",
    .statement = "No dimension appears twice in `dims`.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "dim {} appears multiple times in the list of dims"},
}};

inline const Rule kCatElements{{
    .id = "cat.elements",
    .statement = "The result holds the tensors one after another along `dim`.",
    .decides = kDecidesElements,
}};
inline const Rule kCatFormat{{
    .id = "cat.format",
    .statement = "The result is in a channels-last format if every tensor suggests it, and "
                 "otherwise in `contiguous_format`.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kCatSkipsEmptyVector{{
    .id = "cat.skips-empty-vector",
    .statement = "A tensor of sizes (0) joins tensors of any sizes, though it counts for the dtype "
                 "and the format. If all are such, so is the result, for any `dim`.",
    .scope = Scope::Convention,
    .decides = {Aspect::Refusals},
}};
inline const Rule kCatNotEmpty{{
    .id = "cat.not-empty",
    .statement = "There is at least one tensor.",
    .error = {ErrorType::ValueError, "torch.cat(): expected a non-empty list of Tensors"},
}};
inline const Rule kCatNoScalar{{
    .id = "cat.no-scalar",
    .statement = "Every tensor has at least one dimension.",
    .error = {ErrorType::RuntimeError,
              "zero-dimensional tensor (at position {}) cannot be concatenated"},
}};
inline const Rule kCatSameRank{{
    .id = "cat.same-rank",
    .statement = "The tensors have one rank.",
    .error = {ErrorType::RuntimeError,
              "Tensors must have same number of dimensions: got {} and {}"},
}};
inline const Rule kCatSameSizes{{
    .id = "cat.same-sizes",
    .statement = "The tensors have the same size in every dimension but `dim`.",
    .error = {ErrorType::RuntimeError,
              "Sizes of tensors must match except in dimension {}. Expected size {} but got size "
              "{} for tensor number {} in the list."},
}};
inline const Rule kCatLengthFits{{
    .id = "cat.length-fits",
    .statement = "The sum of the sizes in `dim` fits in int64.",
    .error = {ErrorType::RuntimeError, "the joined size of dimension {} does not fit in int64",
              true},
}};

struct NarrowedRange {
  int64_t dim;
  int64_t start;
  Dims sizes;
};
NarrowedRange check_narrow_copy(const Tensor& self, int64_t dim, int64_t start, int64_t length,
                                const Tensor* out);

// The dimensions to reverse.
std::bitset<kMaxRank> check_flip(int64_t rank, const Dims& dims);

struct Concatenation {
  int64_t dim;
  DType dtype;
  Layout layout;
};
Concatenation check_cat(const TensorList& tensors, int64_t dim);

}  // namespace stridewise::spec
