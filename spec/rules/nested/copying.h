// The rules of `is_contiguous`, `contiguous`, `clone`, `to`, the `*_like` family and `fill_` on a
// nested tensor.
#pragma once

#include "spec/options.h"
#include "spec/rules/nested/layouts.h"

namespace stridewise::spec {

inline const Rule kStridedContiguous{{
    .id = "strided.contiguous",
    .statement =
        "A strided nested tensor is contiguous if every stride and offset, idle or not, is "
        "that of packed components. The memory format that is asked about is ignored.",
    .scope = Scope::Convention,
    .decides = kDecidesElements,
}};
inline const Rule kJaggedContiguous{{
    .id = "jagged.contiguous",
    .statement = "A jagged tensor without `lengths` is contiguous in a memory format if its values "
                 "are, and always in `preserve_format`. After a `transpose` of the ragged "
                 "dimension, its components then need not be.",
    .scope = Scope::Convention,
    .decides = kDecidesElements,
}};
inline const Rule kJaggedLengthsNotContiguous{{
    .id = "jagged.lengths-not-contiguous",
    .statement = "A jagged tensor with `lengths` is never contiguous, even if they leave no hole.",
    .scope = Scope::Convention,
    .decides = kDecidesElements,
}};

inline const Rule kNestedCopyComponents{{
    .id = "nested-copy.components",
    .statement = "A copy is on a new storage. Each component has the sizes and the elements of "
                 "that of `self`, converted if the dtype differs.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedCopySelf{{
    .id = "nested-copy.self",
    .statement = "Where no copy is made, the result has the components of `self`.",
    .decides = kDecidesElements,
}};
inline const Rule kNestedContiguousCopies{{
    .id = "nested-contiguous.copies",
    .statement = "The result is `self` if `is_contiguous` holds for the memory format, and "
                 "otherwise the `clone` in that format.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides | Aspects{Aspect::Aliasing},
}};
inline const Rule kNestedContiguousNotPreserve{{
    .id = "nested-contiguous.not-preserve",
    .statement = "If a copy is needed, the memory format is not `preserve_format`.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "preserve memory format is unsupported by the contiguous operator"},
}};
inline const Rule kNestedToSelf{{
    .id = "nested-to.self",
    .statement =
        "The result is `self` if the dtype stays, `copy` is false and the memory format is "
        "`preserve_format` or `contiguous_format`, even if `self` is not contiguous.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides | Aspects{Aspect::Aliasing},
}};

inline const Rule kStridedPreserved{{
    .id = "strided.preserved",
    .statement = "With `preserve_format`, a new strided tensor has the strides and offsets of "
                 "`self`, gaps included, on a storage as long. With `contiguous_format` it is "
                 "packed.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kStridedCloneFormat{{
    .id = "strided.clone-format",
    .statement = "A strided nested tensor is not cloned in a channels-last format.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "Nested tensor clone supports Preserve and Contiguous memory formats, called clone "
              "with memory format: {}"},
}};
inline const Rule kStridedLikeFormat{{
    .id = "strided.like-format",
    .statement = "`to` and the `*_like` ops take no channels-last format for a strided nested "
                 "tensor.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError,
              "empty_like_nested only supports memory format Preserve or Contiguous, but got {} "
              "instead."},
}};
inline const Rule kJaggedPreserved{{
    .id = "jagged.preserved",
    .statement = "A new jagged tensor has the dense op's result on the values, to which the memory "
                 "format applies, and the offsets and lengths of `self`. So it keeps the holes.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kJaggedHolesClosed{{
    .id = "jagged.holes-closed",
    .statement = "Only `clone` and `contiguous` in `contiguous_format` close holes: a tensor with "
                 "`lengths` becomes the `nested_tensor` of its components, with the same ragged "
                 "dimension.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};

inline const Rule kNestedLikeComponents{{
    .id = "nested-like.components",
    .statement =
        "The result is on a new storage. Its components have the sizes of those of `self`, "
        "and hold what the dense op would write.",
    .decides = kDecidesContents,
}};
inline const Rule kNestedLikeRandomOrder{{
    .id = "nested-like.random-order",
    .statement = "A generator fills the values of a jagged tensor, or the whole storage of a "
                 "strided one, as one dense tensor. Holes and gaps use up numbers too.",
    .scope = Scope::Convention,
}};
inline const Rule kNestedLikeStridedFamily{{
    .id = "nested-like.strided-family",
    .statement = "`full_like`, `rand_like` and `randint_like` take a strided nested tensor too.",
    .scope = Scope::Extension,
    .decides = {Aspect::Refusals},
}};

inline const Rule kNestedFillComponents{{
    .id = "nested-fill.components",
    .statement = "`fill_` writes every element of every component. It writes nothing else: no "
                 "hole, no gap, and nothing before or after the components.",
    .decides = kDecidesView,
}};

// `rule` is one of the two that refuse a channels-last format.
inline void check_strided_format(const Rule& rule, MemoryFormat format) {
  require(format == MemoryFormat::Preserve || format == MemoryFormat::Contiguous, rule,
          format == MemoryFormat::ChannelsLast ? "ChannelsLast" : "ChannelsLast3d");
}

// Whether `nested-to.self` applies.
inline bool nested_to_is_self(DType from, std::optional<DType> dtype, MemoryFormat format,
                              bool copy) {
  return !copy && dtype.value_or(from) == from &&
         (format == MemoryFormat::Preserve || format == MemoryFormat::Contiguous);
}

}  // namespace stridewise::spec
