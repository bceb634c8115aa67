// The nested tensors that cases call their ops on.
#pragma once

#include "conformance/rng.h"
#include "conformance/suite/suite.h"

namespace stridewise::conformance::nested {

enum class Kind : std::uint8_t { Strided, Jagged, Holes };
inline constexpr std::array kKinds{Kind::Strided, Kind::Jagged, Kind::Holes};

// "op/layout/topic".
std::string group_of(const Op& op, Kind kind, std::string_view topic);

// A case under way, whose steps so far have made a nested tensor.
struct Subject {
  Kind kind = Kind::Strided;
  std::string_view topic;  // For the id: how the tensor was made, unless the case has a better one.
  CaseBuilder builder = CaseBuilder();
  std::string name;
  DType dtype = DType::Float32;
  // The least and the greatest size of each dimension, the batch first.
  Dims shortest;
  Dims longest;
  int64_t ragged_dim = 1;  // Of a jagged tensor.

  int64_t rank() const { return std::ssize(longest); }
  int64_t batch() const { return longest[0]; }
  bool is_ragged(int64_t dim) const {
    return kind == Kind::Strided ? shortest[dim] != longest[dim] : dim == ragged_dim;
  }

  // Adds a step on the nested tensor and returns its name. `operands` follow `self`.
  std::string call(const Op& op, std::vector<Operand> operands = {});
  // Makes the result of a `transpose` the subject.
  void transpose(int64_t dim0, int64_t dim1);
  // Ends the case, as one that tests `op`.
  void add_to(Suite& suite, const Op& op) &&;
  // Adds a copy of the case that ends with this call.
  void add_call(Suite& suite, const Op& op, std::vector<Operand> operands = {}) const;
};

// Where the components of a jagged tensor lie, and how long its values are.
struct Ranges {
  Dims offsets;
  std::optional<Dims> lengths;
  int64_t total = 0;
};

// From offset 0 to the end of the values, with no holes.
Ranges abutting(const Dims& lengths);
// With unused values around the components and, for `Kind::Holes`, between them.
Ranges scattered(Rng& rng, Kind kind, const Dims& lengths);

// `first`, then `rest`.
Dims prepend(int64_t first, Dims rest);
// Up to `longest`; empty rows and equal rows are common.
Dims random_lengths(Rng& rng, int64_t batch, int64_t longest = 3);
// The sizes of the regular dimensions, of few elements together.
Dims random_regular_sizes(Rng& rng, int64_t count);
// `random_input` of a given dtype.
Input random_input_of(Rng& rng, DType dtype, const Dims& sizes);
// One that stresses index arithmetic.
int64_t extreme_integer(Rng& rng);

Subject from_components(NestedLayout layout, std::vector<Input> components,
                        Preserve preserve = Preserve::Permutation);
Subject from_values(Input values, const Ranges& ranges, Preserve preserve = Preserve::Permutation);
// Row-major components of these lengths. With holes, one unused entry precedes each.
Subject plain_subject(Kind kind, DType dtype, const Dims& lengths, const Dims& regular);

struct Wishes {
  std::optional<int64_t> regular_dims;
  std::optional<DType> dtype;
  Preserve preserve = Preserve::Permutation;
  // PyTorch crashes when it allocates for a strided batch that `narrow` has emptied, and each crash
  // costs a process. Ops that allocate get their empty batch from `nested_tensor` instead.
  bool allocates = false;
};

// Made in any of the ways that lead to its kind, in one or two steps.
Subject random_subject(Rng& rng, Kind kind, const Wishes& wishes = {});

// Mostly one of the `rank` dimensions, at times counted from the end; now and then none of them.
int64_t random_dim(Rng& rng, int64_t rank);

// Adds the call. One time in eight the case goes on to write into the first component of the
// result, which must reach `self` if and only if the result is a view.
void add_call_and_write(Suite& suite, Rng& rng, Subject subject, const Op& op,
                        std::vector<Operand> operands);

// Calls `visit` with `count` random subjects of each kind.
void for_random_subjects(Rng& rng, int count, const Wishes& wishes,
                         const std::function<void(Subject&&)>& visit);

}  // namespace stridewise::conformance::nested
