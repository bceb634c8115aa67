// Writes cases in C++.
#pragma once

#include "conformance/case.h"

namespace stridewise::conformance {

// An input with scrambled data, on a storage with `slack` more elements than it needs.
Input make_input(DType dtype, Layout layout, int64_t slack = 0);

// An input on a sparse storage, with scrambled data at its addresses and beside them.
Input make_sparse_input(DType dtype, Layout layout);

// An input whose whole storage is `values`, converted to `dtype`.
Input make_listed_input(DType dtype, Layout layout, const std::vector<Scalar>& values);

// `operands` are the op's arguments in order. The last may be left out, or any given as
// `ops::kNone`.
Step make_step(const Op& op, std::vector<Operand> operands);

// Looks again at each tensor that was made before data last moved, so that a stray write into it
// shows.
void add_second_looks(Case& test);

class CaseBuilder {
 public:
  explicit CaseBuilder(Preserve preserve = Preserve::Permutation) { case_.preserve = preserve; }

  // Each returns the name that it gave. Every scrambled input gets data of its own.
  std::string input(Input input);
  std::string step(const Op& op, std::vector<Operand> operands);

  // Ends the case with second looks.
  Case finish() &&;

 private:
  Case case_;
};

}  // namespace stridewise::conformance
