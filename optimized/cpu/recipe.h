// How one random fill turns its generator's words into numbers. A complex element is two numbers.
#pragma once

#include "optimized/cpu/kernels/arithmetic.h"
#include "optimized/cpu/kernels/numbers.h"
#include "spec/random.h"

namespace stridewise::optimized::cpu {

class Recipe {
 public:
  // The most numbers of one call to `make`, not counting a skipped one.
  static constexpr int64_t kBatch = 768;

  Recipe(const RandomFill& fill, DType dtype, Pairing pairing);

  int64_t words_per_number() const { return words_per_number_; }
  int64_t bytes_per_number() const { return element_size(number_); }
  // This many numbers come from one set of words together.
  int64_t group() const;

  // `words` holds whole groups. The first `skip` numbers, fewer than a group, are left out.
  void make(std::byte* to, const std::uint32_t* words, int64_t skip, int64_t count) const;

 private:
  void compute(std::byte* to, const std::uint32_t* words, int64_t count) const;
  void fractions(std::byte* to, const std::uint32_t* words, int64_t count) const;
  void wide_integers(std::byte* to, const std::uint32_t* words, int64_t count) const;

  RandomFill fill_;
  DType number_;
  DType computed_;  // The 32-bit or 64-bit type that is converted to `number_`.
  int64_t words_per_number_;
  Fractions fractions_;
  Normals normals_;
  RunKernel conversion_ = nullptr;
};

}  // namespace stridewise::optimized::cpu
