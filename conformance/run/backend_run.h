// One run on a `Backend` inside a user's test program, from its list to its report.
#pragma once

#include <chrono>

#include "conformance/results/tally.h"
#include "conformance/run/check_backend.h"

namespace stridewise::conformance {

class BackendRun {
 public:
  BackendRun(std::shared_ptr<Backend> backend, ExpectedFailures expected);

  Examination& examination() { return examination_; }
  Tally& tally() { return tally_; }
  // Fills in the claims and the time.
  OpReport report(RunInfo run) const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::unique_ptr<Target> target_;
  Examination examination_;
  Tally tally_;
};

}  // namespace stridewise::conformance
