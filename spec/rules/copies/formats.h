// Contiguity, memory formats, and the two editions of `preserve_format`.
#pragma once

#include <span>

#include "spec/options.h"
#include "spec/rule.h"

namespace stridewise::spec {

// The answer to a question about a layout.
inline constexpr Aspects kDecidesAnswer = kDecidesElements | kDecidesStrides;

inline const Rule kIsContiguousAddresses{{
    .id = "is-contiguous.addresses",
    .statement = "A tensor is contiguous in a format if its elements, taken in that format's "
                 "order, have consecutive addresses. Neither the offset nor the stride of a "
                 "dimension of size 1 matters.",
    .decides = kDecidesAnswer,
}};
inline const Rule kIsContiguousEmpty{{
    .id = "is-contiguous.empty",
    .statement = "An empty tensor is contiguous, whatever its strides.",
    .decides = kDecidesAnswer,
}};
inline const Rule kIsContiguousEmptyChannelsLast{{
    .id = "is-contiguous.empty-channels-last",
    .statement = "An empty tensor is contiguous in a channels-last format only if each dimension "
                 "whose size is not 1 has the stride that a new tensor in that format would.",
    .scope = Scope::Convention,
    .decides = kDecidesAnswer,
}};
inline const Rule kIsContiguousRank{{
    .id = "is-contiguous.rank",
    .statement = "The answer is false, and no error, for `channels_last` unless the rank is 4, and "
                 "for `channels_last_3d` unless it is 5.",
    .scope = Scope::Convention,
    .decides = kDecidesAnswer | Aspects{Aspect::Refusals},
}};
inline const Rule kIsContiguousPreserve{{
    .id = "is-contiguous.preserve",
    .statement = "As a question, `preserve_format` means `contiguous_format`.",
    .scope = Scope::Convention,
    .decides = kDecidesAnswer | Aspects{Aspect::Refusals},
}};
inline const Rule kDenseAddresses{{
    .id = "is-non-overlapping-and-dense.addresses",
    .statement =
        "A tensor is non-overlapping and dense (*dense* for short) if its n elements have n "
        "different, consecutive addresses, in any order. So every empty tensor is dense.",
    .decides = kDecidesAnswer,
}};

inline const Rule kFormatOrder{{
    .id = "format.order",
    .statement = "A tensor made in a format has no gaps. From slowest to fastest its dimensions "
                 "are 0, 1, 2, ... in `contiguous_format`, and 0, 2, 3, ..., 1 in `channels_last` "
                 "and `channels_last_3d`.",
    .decides = kDecidesStrides,
}};
inline const Rule kFormatIdleStrides{{
    .id = "format.idle-strides",
    .statement = "Even where it addresses nothing, each stride of a tensor made in a format is the "
                 "product of the faster sizes. A size of 0 counts as 1 in `contiguous_format`, and "
                 "as 0 in the channels-last formats.",
    .scope = Scope::Convention,
    .decides = {Aspect::AllStrides},
}};
inline const Rule kFormatRank{{
    .id = "format.rank",
    .statement = "A tensor can be made in `channels_last` only with rank 4, and in "
                 "`channels_last_3d` only with rank 5.",
    .scope = Scope::Convention,
    .error = {ErrorType::RuntimeError, "required rank {} tensor to use {} format"},
}};
inline const Rule kFormatSuggested{{
    .id = "format.suggested",
    .statement = "A non-empty tensor of rank 4 or 5 *suggests* channels-last if dimension 1 has a "
                 "stride above 0, each slower dimension of that format has a stride of at least "
                 "the size times the stride of the one before it, and that bound has grown by "
                 "dimension 0. Any other tensor suggests `contiguous_format`.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kOrderByStride{{
    .id = "order.by-stride",
    .statement = "To order dimensions by stride, list them last to first, and compare each in turn "
                 "with those before it, nearest first. Stop at one with a smaller stride, and "
                 "change places with one that has a larger stride.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kOrderTies{{
    .id = "order.ties",
    .statement = "Of two dimensions with equal strides, the one being placed changes places with "
                 "the other only if that is longer. Otherwise the next operand decides, and if "
                 "there is none the other is passed over.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kOrderZeroStride{{
    .id = "order.zero-stride",
    .statement = "A stride of 0 says nothing about order: the next operand decides, and if there "
                 "is none the other dimension is passed over. So the order is no plain sort.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};

inline const Rule kPreserveDense{{
    .id = "preserve.dense",
    .statement = "In both editions of `preserve_format` a dense input passes on every stride as it "
                 "is, even those that address nothing.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
    .checked = "1.6, 2.15, 2.16",
}};
inline const Rule kPreservePermutation{{
    .id = "preserve.permutation",
    .statement = "In the permutation edition, an input that is not dense gives a result with no "
                 "gaps whose dimensions are in the input's order by stride.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
}};
inline const Rule kPreserveChannelsLast{{
    .id = "preserve.channels-last",
    .statement = "In the three-rule edition, an input that is not dense but suggests channels-last "
                 "gives a result in that format.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
    .checked = "1.6",
}};
inline const Rule kPreserveContiguous{{
    .id = "preserve.contiguous",
    .statement = "In the three-rule edition, an input that is not dense and does not suggest "
                 "channels-last gives a contiguous result.",
    .scope = Scope::Convention,
    .decides = kDecidesStrides,
    .checked = "1.6",
}};

constexpr bool is_channels_last(MemoryFormat format) {
  return format == MemoryFormat::ChannelsLast || format == MemoryFormat::ChannelsLast3d;
}

constexpr int64_t channels_last_rank(MemoryFormat format) {
  return format == MemoryFormat::ChannelsLast ? 4 : 5;
}

constexpr bool has_rank_for(MemoryFormat format, int64_t rank) {
  return !is_channels_last(format) || rank == channels_last_rank(format);
}

// The dimension at `place` in the order of `format`; place 0 is the fastest.
constexpr int64_t dim_at(MemoryFormat format, int64_t rank, int64_t place) {
  if (!is_channels_last(format) || place == rank - 1) return rank - 1 - place;
  return place == 0 ? 1 : rank - place;
}

// An order lists dimensions from the fastest to the slowest.
Dims format_order(MemoryFormat format, int64_t rank);
// `operands` are the strides of tensors of these sizes; the earlier ones take precedence.
Dims order_by_stride(const Dims& sizes, std::span<const Dims> operands);
// Each stride is `unit` times the product of the faster sizes.
Dims packed_strides(const Dims& sizes, const Dims& order, int64_t unit = 1);

MemoryFormat suggested_format(const Layout& layout);

// The layout of `sizes` in a format other than `preserve_format`, at offset 0.
Layout check_format(const Dims& sizes, MemoryFormat format);
// The same, for a tensor that needs a storage.
Layout check_new_tensor(const Dims& sizes, DType dtype,
                        MemoryFormat format = MemoryFormat::Contiguous);

}  // namespace stridewise::spec
