// The op table. The codec, the capability list, the Python module and the spec's pages follow from
// it.
#pragma once

#include "spec/op.h"

namespace stridewise::ops {

inline constexpr std::monostate kNone;
inline constexpr Param kSelf{"self", ParamType::Tensor};
inline constexpr Param kOut{"out", ParamType::Tensor, kNone};
inline constexpr Param kDType{"dtype", ParamType::DType, kNone};
inline constexpr Param kNoFormat{"memory_format", ParamType::MemoryFormat, kNone};
inline constexpr Param kContiguousFormat{"memory_format", ParamType::MemoryFormat,
                                         MemoryFormat::Contiguous};
inline constexpr Param kPreserveFormat{"memory_format", ParamType::MemoryFormat,
                                       MemoryFormat::Preserve};
inline constexpr Param kEdition{"preserve", ParamType::Preserve, Preserve::Permutation};
inline constexpr Param kSeed{"seed", ParamType::Int, int64_t{0}};
inline constexpr Param kGenerator{"generator", ParamType::Generator, Generator::Philox};
inline constexpr Param kLayout{"layout", ParamType::NestedLayout, NestedLayout::Strided};

// Views that change the shape.

inline const Op alias{{.name = "alias",
                       .meaning = "The same elements, in the same layout, as a second tensor.",
                       .effect = Effect::View,
                       .example = "(2,3):(1,2)+1.alias()"},
                      {kSelf}};
inline const Op view{
    {.name = "view",
     .meaning = "The same elements in the same row-major order under a new shape, without a copy.",
     .effect = Effect::View,
     .example = "(2,4):(8,1).view([2,2,2])",
     .layout_can_refuse = true},
    {kSelf, {"size", ParamType::Ints}}};
inline const Op reshape{
    {.name = "reshape",
     .meaning = "`view` where that is possible, and otherwise a row-major copy.",
     .effect = Effect::ViewOrCopy,
     .example = "(2,3):(1,2).reshape([6])"},
    {kSelf, {"shape", ParamType::Ints}}};
inline const Op flatten{
    {.name = "flatten",
     .meaning = "Merges a range of dimensions into one, as `reshape` would.",
     .effect = Effect::ViewOrCopy,
     .example = "(2,2,3):(12,3,1).flatten(1)",
     .may_return_self = true},
    {kSelf, {"start_dim", ParamType::Int, int64_t{0}}, {"end_dim", ParamType::Int, int64_t{-1}}}};
inline const Op unflatten{{.name = "unflatten",
                           .meaning = "Splits one dimension into several.",
                           .effect = Effect::View,
                           .example = "(6):(2).unflatten(0, [2,-1])"},
                          {kSelf, {"dim", ParamType::Int}, {"sizes", ParamType::Ints}}};
inline const Op squeeze{{.name = "squeeze",
                         .meaning = "Removes one dimension of size 1, or all of them.",
                         .effect = Effect::View,
                         .example = "(2,1,3):(3,7,1).squeeze()"},
                        {kSelf, {"dim", ParamType::Int, kNone}}};
inline const Op unsqueeze{{.name = "unsqueeze",
                           .meaning = "Inserts a dimension of size 1.",
                           .effect = Effect::View,
                           .example = "(2,3):(7,2).unsqueeze(1)"},
                          {kSelf, {"dim", ParamType::Int}}};
inline const Op expand{
    {.name = "expand",
     .meaning = "Repeats dimensions of size 1, and adds leading ones, with stride 0.",
     .effect = Effect::View,
     .example = "(3,1).expand([2,3,2])"},
    {kSelf, {"size", ParamType::Ints}}};
inline const Op view_dtype{
    {.name = "view_dtype",
     .meaning = "The same bytes as elements of another dtype: `view(dtype)`.",
     .effect = Effect::View,
     .example = "x = (2,2) int16; x.view_dtype(uint8)",
     .layout_can_refuse = true,
     .reads_idle_strides = true},
    {kSelf, {"dtype", ParamType::DType}}};

// Views that reorder dimensions.

inline const Op transpose{{.name = "transpose",
                           .meaning = "Swaps two dimensions.",
                           .effect = Effect::View,
                           .example = "(2,3).transpose(0, 1)"},
                          {kSelf, {"dim0", ParamType::Int}, {"dim1", ParamType::Int}}};
inline const Op permute{{.name = "permute",
                         .meaning = "Puts the dimensions in a new order.",
                         .effect = Effect::View,
                         .example = "(2,3,2).permute([2,0,1])"},
                        {kSelf, {"dims", ParamType::Ints}}};
inline const Op movedim{
    {.name = "movedim",
     .meaning = "Moves some dimensions to new places; the others keep their order.",
     .effect = Effect::View,
     .example = "(2,3,2).movedim(0, -1)"},
    {kSelf, {"source", ParamType::IntOrInts}, {"destination", ParamType::IntOrInts}}};

// Views of some of the elements.

inline const Op narrow{
    {.name = "narrow",
     .meaning = "A range of one dimension, which must lie inside it.",
     .effect = Effect::View,
     .example = "(2,4).narrow(1, 1, 2)"},
    {kSelf, {"dim", ParamType::Int}, {"start", ParamType::Int}, {"length", ParamType::Int}}};
inline const Op select{{.name = "select",
                        .meaning = "One index of one dimension, which is removed.",
                        .effect = Effect::View,
                        .example = "(2,3):(3,1)+6.select(1, 1)"},
                       {kSelf, {"dim", ParamType::Int}, {"index", ParamType::Int}}};
inline const Op slice{
    {.name = "slice",
     .meaning = "Every `step`-th index of a range of one dimension, clamped to it.",
     .effect = Effect::View,
     .example = "(2,5).slice(1, 0, 5, 3)"},
    {kSelf,
     {"dim", ParamType::Int, int64_t{0}},
     {"start", ParamType::Int, kNone},
     {"end", ParamType::Int, kNone},
     {"step", ParamType::Int, int64_t{1}}}};
inline const Op diagonal{
    {.name = "diagonal",
     .meaning =
         "The elements whose indices in two dimensions differ by `offset`, as a last dimension.",
     .effect = Effect::View,
     .example = "(3,4).diagonal(1)"},
    {kSelf,
     {"offset", ParamType::Int, int64_t{0}},
     {"dim1", ParamType::Int, int64_t{0}},
     {"dim2", ParamType::Int, int64_t{1}}}};
inline const Op unfold{
    {.name = "unfold",
     .meaning = "Sliding windows along one dimension, each as a new last dimension.",
     .effect = Effect::View,
     .example = "(7).unfold(0, 3, 2)"},
    {kSelf, {"dimension", ParamType::Int}, {"size", ParamType::Int}, {"step", ParamType::Int}}};
inline const Op as_strided{{.name = "as_strided",
                            .meaning = "Any layout that lies inside the storage.",
                            .effect = Effect::View,
                            .example = "(8).as_strided([2,3], [1,2], 1)",
                            .reads_storage = true},
                           {kSelf,
                            {"size", ParamType::Ints},
                            {"stride", ParamType::Ints},
                            {"storage_offset", ParamType::Int, kNone}}};
inline const Op unbind{
    {.name = "unbind",
     .meaning =
         "The list of every `select` along one dimension; of a nested tensor, its components.",
     .effect = Effect::View,
     .example = "(2,3).unbind(1)"},
    {kSelf, {"dim", ParamType::Int, int64_t{0}}}};
inline const Op split{
    {.name = "split",
     .meaning =
         "A list of consecutive ranges of one dimension, of one length or of listed lengths.",
     .effect = Effect::View,
     .example = "(5).split(2)"},
    {kSelf, {"split_size", ParamType::IntOrInts}, {"dim", ParamType::Int, int64_t{0}}}};
inline const Op chunk{
    {.name = "chunk",
     .meaning = "`split` into at most `chunks` ranges of equal length, the last perhaps shorter.",
     .effect = Effect::View,
     .example = "(5).chunk(3)"},
    {kSelf, {"chunks", ParamType::Int}, {"dim", ParamType::Int, int64_t{0}}}};
inline const Op item_at{{.name = "item_at",
                         .meaning = "One tensor of a list.",
                         .effect = Effect::View,
                         .example = "x = (2,3); rows = x.unbind(); rows.item_at(1)"},
                        {kSelf, {"index", ParamType::Int}}};

// Questions about a layout.

inline const Op is_contiguous{
    {.name = "is_contiguous",
     .meaning = "Whether the elements lie without gaps in the order of a memory format.",
     .effect = Effect::Query,
     .example = "(2,3,2,2):(12,1,6,3).is_contiguous(channels_last)"},
    {kSelf, kContiguousFormat}};
inline const Op is_non_overlapping_and_dense{
    {.name = "is_non_overlapping_and_dense",
     .meaning = "Whether some order of the dimensions is contiguous.",
     .effect = Effect::Query,
     .example = "(2,3):(1,2).is_non_overlapping_and_dense()"},
    {kSelf}};

// Copies.

inline const Op contiguous{
    {.name = "contiguous",
     .meaning = "`self` if it is contiguous in a memory format, and otherwise a copy that is.",
     .effect = Effect::ViewOrCopy,
     .example = "(2,3):(1,2).contiguous()",
     .may_return_self = true,
     .layout_can_refuse = true,
     .reads_idle_strides = true},
    {kSelf, kContiguousFormat}};
inline const Op clone{{.name = "clone",
                       .meaning = "A copy on a storage of its own.",
                       .effect = Effect::Allocates,
                       .example = "(3,4):(2,6).clone()"},
                      {kSelf, kPreserveFormat, kEdition}};
inline const Op to{
    {.name = "to",
     .meaning = "A copy in another dtype or memory format, or `self` if none seems to be needed.",
     .effect = Effect::ViewOrCopy,
     .example = "(2,3):(1,4).to(int16)",
     .may_return_self = true,
     .reads_idle_strides = true},
    {kSelf, kDType, kPreserveFormat, {"copy", ParamType::Bool, false}, kEdition}};
inline const Op narrow_copy{
    {.name = "narrow_copy",
     .meaning = "A contiguous copy of a `narrow`.",
     .effect = Effect::Allocates,
     .example = "(3,4):(1,3).narrow_copy(1, 1, 2)"},
    {kSelf, {"dim", ParamType::Int}, {"start", ParamType::Int}, {"length", ParamType::Int}, kOut}};
inline const Op flip{{.name = "flip",
                      .meaning = "A copy with some dimensions reversed.",
                      .effect = Effect::Allocates,
                      .example = "(2,3):(1,2).flip([1])"},
                     {kSelf, {"dims", ParamType::Ints}}};
inline const Op cat{{.name = "cat",
                     .meaning = "Joins tensors along one dimension.",
                     .effect = Effect::Allocates,
                     .example = "a = (2,2); b = (2,1); cat([a, b], 1)"},
                    {{"tensors", ParamType::Tensors}, {"dim", ParamType::Int, int64_t{0}}}};

// Elementwise arithmetic, here for the layout of its output.

inline const Op neg{{.name = "neg",
                     .meaning = "Each element negated.",
                     .effect = Effect::Allocates,
                     .example = "(2,3):(1,4).neg()"},
                    {kSelf, kOut}};
inline const Op add{{.name = "add",
                     .meaning = "The sum of two tensors, broadcast against each other.",
                     .effect = Effect::Allocates,
                     .example = "a = (2,3):(1,2); b = (3); a.add(b)"},
                    {kSelf, {"other", ParamType::Tensor}, kOut}};

// Writes.

inline const Op copy_{
    {.name = "copy_",
     .meaning = "Writes the elements of `src`, broadcast and converted, into `self`.",
     .effect = Effect::Writes,
     .example = "x = (2,2):(4,2); s = (2) int8; x.copy_(s)"},
    {kSelf, {"src", ParamType::Tensor}}};
inline const Op fill_{{.name = "fill_",
                       .meaning = "Writes one value into every element.",
                       .effect = Effect::Writes,
                       .example = "(2,2):(5,3).fill_(0)"},
                      {kSelf, {"value", ParamType::Scalar}}};
inline const Op resize_{
    {.name = "resize_",
     .meaning = "Gives `self` a new shape over the same storage, which grows if it must.",
     .effect = Effect::Writes,
     .example = "(2,2):(1,2)+1.resize_([2,3])",
     .reads_storage = true},
    {kSelf, {"size", ParamType::Ints}, kNoFormat}};
inline const Op resize_as_{{.name = "resize_as_",
                            .meaning = "`resize_` to the shape of another tensor.",
                            .effect = Effect::Writes,
                            .example = "x = (6); t = (3,2):(1,3); x.resize_as_(t)",
                            .reads_storage = true},
                           {kSelf, {"the_template", ParamType::Tensor}, kNoFormat}};

// New tensors.

inline const Op empty_strided{{.name = "empty_strided",
                               .meaning = "An unwritten tensor with the given layout.",
                               .effect = Effect::Allocates,
                               .example = "empty_strided([2,3], [1,4])"},
                              {{"size", ParamType::Ints},
                               {"stride", ParamType::Ints},
                               {"dtype", ParamType::DType, DType::Float32}}};
inline const Op empty_like{{.name = "empty_like",
                            .meaning = "An unwritten tensor with the shape of `self`.",
                            .effect = Effect::Allocates,
                            .example = "(3,4):(2,6).empty_like()"},
                           {kSelf, kDType, kPreserveFormat, kEdition}};
inline const Op zeros_like{{.name = "zeros_like",
                            .meaning = "Zeros in the shape of `self`.",
                            .effect = Effect::Allocates,
                            .example = "(2,3):(1,0).zeros_like()"},
                           {kSelf, kDType, kPreserveFormat, kEdition}};
inline const Op ones_like{{.name = "ones_like",
                           .meaning = "Ones in the shape of `self`.",
                           .effect = Effect::Allocates,
                           .example = "(3,1):(1,3).ones_like()"},
                          {kSelf, kDType, kPreserveFormat, kEdition}};
inline const Op full_like{
    {.name = "full_like",
     .meaning = "One value in the shape of `self`.",
     .effect = Effect::Allocates,
     .example = "(1,2,2,2).full_like(7, memory_format=channels_last)"},
    {kSelf, {"fill_value", ParamType::Scalar}, kDType, kPreserveFormat, kEdition}};
inline const Op rand_like{{.name = "rand_like",
                           .meaning = "Uniform numbers from [0, 1) in the shape of `self`.",
                           .effect = Effect::Allocates,
                           .example = "(2,2):(1,2).rand_like(seed=5)"},
                          {kSelf, kSeed, kGenerator, kDType, kPreserveFormat, kEdition}};
inline const Op randn_like{{.name = "randn_like",
                            .meaning = "Standard normal numbers in the shape of `self`.",
                            .effect = Effect::Allocates,
                            .example = "x = (2,2):(1,2) float16; x.randn_like(seed=5)"},
                           {kSelf, kSeed, kGenerator, kDType, kPreserveFormat, kEdition}};
inline const Op randint_like{
    {.name = "randint_like",
     .meaning = "Uniform integers from [`low`, `high`) in the shape of `self`.",
     .effect = Effect::Allocates,
     .example = "(2,3):(1,2).randint_like(low=0, high=10, seed=5)"},
    {kSelf,
     {"low", ParamType::Int, int64_t{0}},
     {"high", ParamType::Int},
     kSeed,
     kGenerator,
     kDType,
     kPreserveFormat,
     kEdition}};

// Nested tensors.

inline const Op nested_tensor{
    {.name = "nested_tensor",
     .meaning = "A nested tensor whose components are copies of `tensors`.",
     .effect = Effect::Allocates,
     .example = "a = (2,2); b = (1,2); nested_tensor([a, b], jagged)",
     .makes_nested = true},
    {{"tensors", ParamType::Tensors}, kLayout}};
inline const Op nested_tensor_from_jagged{
    {.name = "nested_tensor_from_jagged",
     .meaning = "A jagged view of ranges of the first dimension of `values`.",
     .effect = Effect::View,
     .example = "v = (8); nested_tensor_from_jagged(v, [2,3,6], [1,3])",
     .makes_nested = true},
    {{"values", ParamType::Tensor},
     {"offsets", ParamType::Ints},
     {"lengths", ParamType::Ints, kNone}}};
inline const Op nested_narrow{
    {.name = "nested_narrow",
     .meaning = "A nested tensor whose component i is the range of `length[i]` from `start[i]`.",
     .effect = Effect::ViewOrCopy,
     .example = "(2,3).nested_narrow(1, [0,2], [3,1], jagged)",
     .makes_nested = true},
    {kSelf,
     {"dim", ParamType::Int},
     {"start", ParamType::IntOrInts},
     {"length", ParamType::IntOrInts},
     kLayout}};
inline const Op to_padded_tensor{
    {.name = "to_padded_tensor",
     .meaning = "A dense copy of a nested tensor, with `padding` wherever a component is short.",
     .effect = Effect::Allocates,
     .example = "v = (6); n = nested_tensor_from_jagged(v, [0,2,5,6]); n.to_padded_tensor(0)"},
    {kSelf, {"padding", ParamType::Scalar}, {"output_size", ParamType::Ints, kNone}}};
inline const Op padded_to_jagged{
    {.name = "padded_to_jagged",
     .meaning = "A jagged copy of the first `lengths[i]` entries of each row i of a padded tensor.",
     .effect = Effect::Allocates,
     .example = "(3,3).padded_to_jagged([2,3,1])",
     .makes_nested = true},
    {kSelf, {"lengths", ParamType::Ints}}};

}  // namespace stridewise::ops
