// Every stored case gives its `expect` on both derivations.
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "conformance/execute.h"
#include "conformance/wire/answer_json.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/json_file.h"
#include "optimized/backend.h"
#include "reference/backend.h"

namespace stridewise::conformance {
namespace {

void expect_stored_answers(Backend& backend) {
  int cases = 0;
  for (const auto& file : std::filesystem::directory_iterator("conformance/cases")) {
    if (file.path().extension() != ".jsonl") continue;
    for_each_object(file.path().string(), [&](const Json& json) {
      const Case test = case_from_json(json);
      const auto departure = departure_from(field(json, "expect"), to_json(execute(backend, test)));
      EXPECT_EQ(departure, std::nullopt) << test.id;
      ++cases;
    });
  }
  EXPECT_GT(cases, 0);
}

TEST(StoredCases, HoldOnTheReference) { expect_stored_answers(*reference::make_backend()); }
TEST(StoredCases, HoldOnOptimized) { expect_stored_answers(*optimized::make_backend()); }

}  // namespace
}  // namespace stridewise::conformance
