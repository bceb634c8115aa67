// The suite for a `Backend`, one op at a time, as a test framework wants it.
#pragma once

#include <filesystem>

#include "spec/backend.h"

namespace stridewise::conformance {

struct CheckOptions {
  std::filesystem::path expected;  // A list of expected failures, or a folder of them.
  bool quick = false;
  int64_t jobs = 1;  // Above 1, the back end is called from several threads at once.
};

struct OpReport {
  bool failed = false;
  bool compared = false;  // Whether any case was.
  std::string text;
};

// Runs the cases in which `op` is under test.
OpReport check_backend(std::shared_ptr<Backend> backend, const Op& op, const CheckOptions& options);

}  // namespace stridewise::conformance
