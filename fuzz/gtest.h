// The fuzzer as a GoogleTest test of a `Backend`, named `fuzz`.
//
//   STRIDEWISE_FUZZ(MyTensors, std::make_unique<MyBackend>);
//   STRIDEWISE_FUZZ(MyTensors, make_my_backend, {.programs = 1'000'000, .corpus = "corpus"});
#pragma once

#include "conformance/gtest.h"
#include "fuzz/fuzz_backend.h"

namespace stridewise::fuzz {

inline bool register_fuzzer(const char* name, const char* file, int line,
                            const conformance::BackendFactory& make,
                            const FuzzOptions& options = {}) {
  testing::RegisterTest(name, "fuzz", nullptr, nullptr, file, line, [=] {
    return new conformance::BackendTest([=] {
      // The flag is 0 unless it is given, so a run in CI is the same every time.
      return fuzz_backend(make(), GTEST_FLAG_GET(random_seed), options);
    });
  });
  return true;
}

}  // namespace stridewise::fuzz

#define STRIDEWISE_FUZZ(name, ...)                     \
  [[maybe_unused]] const bool stridewise_fuzz_##name = \
      ::stridewise::fuzz::register_fuzzer(#name, __FILE__, __LINE__, __VA_ARGS__)
