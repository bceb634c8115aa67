// The two generators of 32-bit words. Each writes whole vectors, so up to `kSpareWords` too many.
#pragma once

#include <cstdint>

namespace stridewise::optimized::cpu {

inline constexpr std::int64_t kSpareWords = 32;

// Philox4x32-10: four words for each counter from `first` on.
void philox_words(std::uint32_t* words, std::uint64_t seed, std::uint64_t first,
                  std::int64_t counters);

inline constexpr std::int64_t kTwisterState = 624;

// mt19937: extends the `kTwisterState` words at `state` by `count` more, and writes them tempered
// to `words` unless that is null.
void twister_words(std::uint32_t* words, std::uint32_t* state, std::int64_t count);

}  // namespace stridewise::optimized::cpu
