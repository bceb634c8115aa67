// The enumerations that ops take as arguments.
#pragma once

#include <cstdint>

#include "spec/enum_names.h"

namespace stridewise {

enum class MemoryFormat : std::uint8_t { Contiguous, ChannelsLast, ChannelsLast3d, Preserve };
template <>
inline constexpr std::array kEnumNames<MemoryFormat>{"contiguous_format", "channels_last",
                                                     "channels_last_3d", "preserve_format"};

// The editions of `preserve_format`: today's, and that of PyTorch 1.6.
enum class Preserve : std::uint8_t { Permutation, ThreeRule };
template <>
inline constexpr std::array kEnumNames<Preserve>{"permutation", "three-rule"};

enum class NestedLayout : std::uint8_t { Strided, Jagged };
template <>
inline constexpr std::array kEnumNames<NestedLayout>{"strided", "jagged"};

enum class Generator : std::uint8_t { Philox, Mt19937 };
template <>
inline constexpr std::array kEnumNames<Generator>{"philox", "mt19937"};

}  // namespace stridewise
