#include "fuzz/fuzz_backend.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "docs/examples/cpp-backend/my_backend.h"

namespace stridewise::fuzz {
namespace {

using testing::HasSubstr;

class ForgetsOffsets final : public Backend {
 public:
  ForgetsOffsets() : Backend({.name = "forgetful", .profile = Profile::Universal}) {
    implement(ops::transpose, [](const Tensor& self, int64_t dim0, int64_t dim1) {
      Tensor result = my::transpose(self, dim0, dim1);
      result.layout.offset = 0;
      return result;
    });
  }
  StoragePtr allocate(int64_t size) override { return std::make_shared<my::Buffer>(size); }
};

TEST(FuzzBackend, FindsABugAndKeepsItInTheCorpusUntilItIsListed) {
  const std::filesystem::path folder = testing::TempDir() + "fuzz-" + std::to_string(getpid());
  const auto backend = std::make_shared<ForgetsOffsets>();
  const auto found = fuzz_backend(backend, 1, {.programs = 200, .corpus = folder});
  EXPECT_TRUE(found.failed);
  EXPECT_THAT(found.text, HasSubstr("transpose gives wrong values"));
  EXPECT_THAT(fuzz_backend(backend, 1, {.programs = 0, .corpus = folder}).text,
              HasSubstr("transpose gives wrong values"));

  std::ofstream(folder / "list.toml") << R"(format = 1
[[failure]]
name = "offsets"
op = "transpose"
kind = ["values", "strides", "all-strides"]
cause = "It forgets them.")";
  const auto listed = fuzz_backend(backend, 1, {.expected = folder, .programs = 200});
  EXPECT_FALSE(listed.failed) << listed.text;
  std::filesystem::remove_all(folder);
}

TEST(FuzzBackend, LikeTheSuiteNeverMakesACallThatIsListedAsIsolated) {
  const std::filesystem::path list = testing::TempDir() + std::to_string(getpid()) + ".toml";
  std::ofstream(list) << R"(format = 1
[[failure]]
name = "dies"
op = "unsqueeze"
kind = "crashed"
isolate = true
cause = "It would end the program.")";
  int calls = 0;
  const auto backend = std::make_shared<ForgetsOffsets>();
  backend->implement(ops::unsqueeze, [&](const Tensor& self, int64_t /*dim*/) {
    ++calls;
    return self;
  });
  fuzz_backend(backend, 1, {.expected = list, .programs = 50});
  EXPECT_EQ(calls, 0);
  conformance::check_backend(backend, ops::unsqueeze, {.expected = list});
  EXPECT_EQ(calls, 0);
  std::filesystem::remove(list);
}

TEST(FuzzBackend, FailsIfNothingWasCompared) {
  EXPECT_TRUE(fuzz_backend(std::make_shared<my::Backend>(), 1, {.programs = 0}).failed);
}

}  // namespace
}  // namespace stridewise::fuzz
