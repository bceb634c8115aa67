// A campaign on a `Backend`, as a test framework wants it.
#pragma once

#include "conformance/run/check_backend.h"

namespace stridewise::fuzz {

struct FuzzOptions {
  std::filesystem::path expected;  // A list of expected failures, or a folder of them.
  int64_t programs = 20'000;
  std::filesystem::path corpus;  // Its cases run first, and new findings are added to it.
  int64_t jobs = 1;              // Above 1, the back end is called from several threads at once.
};

conformance::OpReport fuzz_backend(std::shared_ptr<Backend> backend, std::uint64_t seed,
                                   const FuzzOptions& options);

}  // namespace stridewise::fuzz
