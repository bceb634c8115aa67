// A program while it is being written. Each step runs on the reference at once, so that the next
// can be drawn to fit the tensors that there really are.
#pragma once

#include "conformance/execute.h"
#include "conformance/rng.h"
#include "conformance/suite/layouts.h"

namespace stridewise::fuzz {

using conformance::Case;
using conformance::Input;
using conformance::Operand;
using conformance::Overlap;
using conformance::Rng;
using conformance::Step;

class Draft {
 public:
  // Tensors get about `scale` elements at most.
  Draft(Backend& reference, const Claims& claims, Rng& rng, Preserve preserve, int64_t scale);

  Rng& rng() { return rng_; }
  const Claims& claims() const { return claims_; }
  int64_t scale() const { return scale_; }
  const Case& program() const { return case_; }
  Case finish() && { return std::move(case_); }

  // The names that hold a tensor or a list, oldest first.
  const std::vector<std::string>& live() const { return live_; }
  const Value& operator[](std::string_view name) const { return *execution_.find(name); }
  bool has_sparse_input() const { return has_sparse_input_; }

  std::string add_input(Input input);
  // In any layout that the implementation can build.
  std::string add_input(DType dtype, const Dims& sizes, Overlap overlap = Overlap::Sometimes);

  // Keeps the step unless the reference has no answer or its result is far above the scale.
  // Returns whether it did.
  bool add_step(Step step);
  // Keeps it unseen, which saves the reference's time. No step may follow.
  bool add_last_step(Step step);
  // Of the latest step that was offered.
  const std::vector<Firing>& firings() const { return firings_; }
  // A step that was not kept has changed a tensor, so no other may follow.
  bool spoilt() const { return spoilt_; }

 private:
  bool within_scale(const Value& value) const;

  const Claims& claims_;
  Rng& rng_;
  int64_t scale_;
  Case case_;
  conformance::Execution execution_;
  std::vector<std::string> live_;
  std::vector<Firing> firings_;
  int64_t largest_input_ = 0;  // In bytes.
  bool has_sparse_input_ = false;
  bool spoilt_ = false;
};

}  // namespace stridewise::fuzz
