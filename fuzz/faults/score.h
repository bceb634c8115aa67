// How the suite and the fuzzer do against planted faults.
#pragma once

#include "conformance/run/selection.h"
#include "fuzz/faults/fault.h"

namespace stridewise::faults {

// A finding counts only if its case passes without the fault; if not, these functions throw.

// For each fault, the id of the first case that shows it. The cases are made once for all.
std::vector<std::optional<std::string>> first_failing_cases(std::span<const Fault> faults,
                                                            const conformance::CaseSource& cases);

struct Limits {
  std::optional<double> seconds;  // Of processor time, so other load does not change the score.
  std::optional<int64_t> programs;
};

struct Catch {
  double seconds;  // With shrinking.
  int64_t programs;
  conformance::Case shrunk;
};

// Fuzzes on this thread until the first finding.
std::optional<Catch> fuzz_until_caught(const Fault& fault, std::uint64_t seed,
                                       const Limits& limits);

// Of all its inputs.
int64_t count_elements(const conformance::Case& test);

// The upper one of an even count. There must be a value.
double median(std::vector<double> values);

}  // namespace stridewise::faults
