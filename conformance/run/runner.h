// Examines a stream of cases on several threads.
#pragma once

#include "conformance/run/examiner.h"
#include "conformance/run/selection.h"

namespace stridewise::conformance {

struct RunOptions {
  int64_t jobs = 1;
  bool fail_fast = false;
  std::optional<double> budget;  // In seconds, from the first case.
};

// Why a run ended before its last case.
struct EarlyEnd {
  std::string reason;
  bool as_asked = false;  // By the budget or `fail_fast`; else the run could not go on.
};

// `record` is called by one thread at a time. What `source` throws comes out of this.
std::optional<EarlyEnd> run_cases(Examination& examination, const CaseSource& source,
                                  const RunOptions& options,
                                  const std::function<void(Outcome&)>& record);

}  // namespace stridewise::conformance
