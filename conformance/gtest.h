// The suite as GoogleTest tests of a `Backend`: one test for each op.
//
//   STRIDEWISE_SUITE(MyTensors, std::make_unique<MyBackend>);
//   STRIDEWISE_SUITE(MyTensors, make_my_backend, {.expected = "failures.toml", .jobs = 4});
#pragma once

#include <gtest/gtest.h>

#include "conformance/run/check_backend.h"
#include "spec/ops.h"

namespace stridewise::conformance {

using BackendFactory = std::function<std::shared_ptr<Backend>()>;

// What every test in such a test suite derives from: GoogleTest wants one fixture for them all.
class BackendTest : public testing::Test {
 public:
  explicit BackendTest(std::function<OpReport()> run) : run_(std::move(run)) {}

  void TestBody() override {
    const OpReport report = run_();
    if (report.failed) FAIL() << report.text;
    if (!report.compared) GTEST_SKIP() << report.text;
  }

 private:
  std::function<OpReport()> run_;
};

// Each test makes a back end of its own when it runs.
inline bool register_suite(const char* name, const char* file, int line, const BackendFactory& make,
                           const CheckOptions& options = {}) {
  for (const Op* op : all_ops()) {
    testing::RegisterTest(name, std::string(op->name).c_str(), nullptr, nullptr, file, line, [=] {
      return new BackendTest([=] { return check_backend(make(), *op, options); });
    });
  }
  return true;
}

}  // namespace stridewise::conformance

#define STRIDEWISE_SUITE(name, ...)                     \
  [[maybe_unused]] const bool stridewise_suite_##name = \
      ::stridewise::conformance::register_suite(#name, __FILE__, __LINE__, __VA_ARGS__)
