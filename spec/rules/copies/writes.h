// Ops that change a tensor: `copy_`, `fill_`, `resize_`, `resize_as_`, and any op given `out`.
#pragma once

#include "spec/options.h"
#include "spec/rule.h"
#include "spec/tensor.h"

namespace stridewise::spec {

inline const Rule kWriteInPlace{{
    .id = "write.in-place",
    .statement =
        "The result is the destination itself, with its layout unchanged, and every alias sees the "
        "new values. No other element of any storage changes, and a refused call changes nothing.",
    .decides = kDecidesView,
}};
inline const Rule kWriteShape{{
    .id = "write.shape",
    .statement = "Broadcasting does not enlarge the destination of `copy_`, or an `out` that is "
                 "itself an operand, not even by a leading dimension of size 1.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "output with shape {} doesn't match the broadcast shape {}"},
}};
inline const Rule kCopyElements{{
    .id = "copy.elements",
    .statement = "Each element of `self` becomes the element of the broadcast `src` at the same "
                 "index, converted to the dtype of `self`.",
    .decides = {Aspect::Values},
}};
inline const Rule kFillElements{{
    .id = "fill.elements",
    .statement =
        "Every element of `self` becomes `value`. The gaps between them keep what they held.",
    .decides = {Aspect::Values},
}};

inline const Rule kOutResized{{
    .id = "out.resized",
    .statement =
        "An `out` of other sizes than the result takes the sizes and strides that a new result "
        "would have. It keeps its offset and its storage, which grows as in `resize_`.",
    .scope = Scope::Convention,
    .decides = kDecidesView | Aspects{Aspect::Refusals},
}};
inline const Rule kOutResizedOverOperand{{
    .id = "out.resized-over-operand",
    .statement =
        "The elements of an `out` that is resized are open if it shares a storage with an operand.",
}};

inline const Rule kResizeShape{{
    .id = "resize.shape",
    .statement = "`self` takes the new sizes, and is the result. Other tensors on its storage keep "
                 "their layouts, and a refused call changes nothing.",
    .decides = {Aspect::Shape},
}};
inline const Rule kResizeMovesNothing{{
    .id = "resize.moves-nothing",
    .statement = "`self` keeps its storage and its offset, and no element moves: the new layout "
                 "reads whatever the storage holds.",
    .scope = Scope::Convention,
    .decides = {Aspect::Values, Aspect::Aliasing, Aspect::Refusals},
}};
inline const Rule kResizeSameShape{{
    .id = "resize.same-shape",
    .statement = "Without a `memory_format`, a resize to the same sizes keeps the strides.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kResizeRowMajor{{
    .id = "resize.row-major",
    .statement = "Without a `memory_format`, a resize to other sizes gives `contiguous_format`, "
                 "whatever the layouts of `self` and the template.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kResizeGrows{{
    .id = "resize.grows",
    .statement = "A storage that is too short for a non-empty result grows to just hold it, and "
                 "stays shared. It never shrinks, and its new elements are unwritten.",
    .scope = Scope::Convention,
    .decides = {Aspect::Values, Aspect::Aliasing},
}};
inline const Rule kResizeRestrideGrows{{
    .id = "resize.restride-grows",
    .statement = "The storage also grows when only the strides change, as when a tensor that "
                 "overlaps itself is given a `memory_format`.",
    .decides = {Aspect::Values, Aspect::Aliasing},
}};
inline const Rule kResizeNotNegative{{
    .id = "resize.not-negative",
    .statement = "No size is negative, even beside a size of 0.",
    .error = {ErrorType::RuntimeError, "cannot resize to a negative size: {}", true},
}};
inline const Rule kResizeNoPreserve{{
    .id = "resize.no-preserve",
    .statement = "`resize_` does not take `preserve_format`.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "Unsupported memory formatPreserve"},
}};
inline const Rule kResizeAsPreserve{{
    .id = "resize-as.preserve",
    .statement = "For `resize_as_`, `preserve_format` is the format that the template suggests. No "
                 "other order of dimensions is kept.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};

// The layout of `self` after a resize with no memory format.
Layout check_resize(const Tensor& self, const Dims& sizes);
// What `format`, if there is one, then makes of that layout.
Layout check_restride(Layout layout, DType dtype, std::optional<MemoryFormat> format);
// The format that `resize_as_` passes on to `resize_`.
std::optional<MemoryFormat> template_format(const Layout& the_template,
                                            std::optional<MemoryFormat> format);

// Grows the storage of `tensor` to `length` elements. Refuses if its memory is borrowed.
void grow_storage(const Tensor& tensor, int64_t length);

}  // namespace stridewise::spec
