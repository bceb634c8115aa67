// A case under construction, with the random choices that fill it in.
#pragma once

#include <functional>

#include "conformance/suite/layouts.h"
#include "conformance/suite/suite.h"
#include "spec/ops.h"

namespace stridewise::conformance::copies {

// What a generator knows of a tensor that it has made.
struct Subject {
  std::string name;
  DType dtype = DType::Float32;
  Dims sizes;
  // Its storage would hold it without gaps or overlap.
  bool roomy = true;

  int64_t rank() const { return std::ssize(sizes); }
};

class Scene {
 public:
  Scene(Rng& generator, Preserve edition) : rng(generator), builder_(edition) {}

  Subject input(Input input);
  // Another input, which is row-major if the scene is plain.
  Subject partner(DType dtype, const Dims& sizes, Overlap overlap = Overlap::Sometimes);
  std::string step(const Op& op, std::vector<Operand> operands) {
    return builder_.step(op, std::move(operands));
  }
  // Shows that a call that was refused left `tensor` as it was.
  void look_at(const Subject& tensor) { step(ops::alias, {tensor.name}); }
  void add_to(Suite& suite, const Op& op, std::string_view kind) &&;

  Rng& rng;
  // Partners are row-major and arguments the usual ones, so that a case tests one thing.
  bool plain = false;

 private:
  CaseBuilder builder_;
};

using Script = std::function<void(Scene&)>;

// Adds `count` cases to the group "op/kind". Their choices depend on nothing but the group and the
// edition, so a change to one group moves no other.
void repeat(Suite& suite, const Op& op, std::string_view kind, int count, const Script& script,
            Preserve edition = Preserve::Permutation);

// Adds one case.
inline void once(Suite& suite, const Op& op, std::string_view kind, const Script& script) {
  repeat(suite, op, kind, 1, script);
}

inline Input plain_input(DType dtype, Dims sizes) {
  return make_input(dtype, row_major(std::move(sizes)));
}

// One for each element size.
inline constexpr std::array kDTypesByWidth{DType::UInt8, DType::Float16, DType::Float32,
                                           DType::Int64, DType::Complex128};
inline constexpr std::array kInexactDTypes{DType::Float16, DType::BFloat16,  DType::Float32,
                                           DType::Float64, DType::Complex64, DType::Complex128};
inline constexpr std::array kGenerators = enum_values<Generator>();
inline constexpr std::array kFormats = enum_values<MemoryFormat>();

// Around the limits of 32 and 64 bits.
inline constexpr std::array<int64_t, 9> kExtremes{
    INT64_MIN,        -(int64_t{1} << 32), -(int64_t{1} << 31) - 1,
    int64_t{1} << 31, int64_t{1} << 32,    (int64_t{1} << 32) + 1,
    int64_t{1} << 62, INT64_MAX - 1,       INT64_MAX};

// Any dtype but `bool`.
DType number_dtype(Rng& rng);
// Sizes that broadcast to `sizes`.
Dims broadcastable(Rng& rng, Dims sizes);
// No gaps, with dimension 1 the fastest.
Layout channels_last_layout(const Dims& sizes);

}  // namespace stridewise::conformance::copies
