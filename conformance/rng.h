// Pseudo-random choices that are the same with every compiler and standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace stridewise::conformance {

// The finaliser of SplitMix64.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

constexpr std::uint64_t mix(std::uint64_t state, std::uint64_t more) {
  return mix(mix(state + 0x9e3779b97f4a7c15U) ^ more);
}

// Draw once a statement, or inside braces: compilers evaluate a call's arguments in different
// orders.
class Rng {
 public:
  explicit Rng(std::uint64_t seed) : seed_(seed) {}

  std::uint64_t bits() { return mix(seed_, count_++); }
  // From [0, end).
  std::int64_t below(std::int64_t end) {
    return static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(end));
  }
  // From [low, high].
  std::int64_t between(std::int64_t low, std::int64_t high) { return low + below(high - low + 1); }
  bool one_in(std::int64_t count) { return below(count) == 0; }

  template <class Range>
  auto pick(const Range& choices) {
    return *std::next(std::begin(choices), below(std::ssize(choices)));
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }
  template <class Range>
  void shuffle(Range& range) {
    for (auto end = std::ssize(range); end > 1; --end) std::swap(range[end - 1], range[below(end)]);
  }

 private:
  std::uint64_t seed_;
  std::uint64_t count_ = 0;
};

}  // namespace stridewise::conformance
