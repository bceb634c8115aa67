// Every stored case gives its `expect` on both derivations.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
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

bool same_leaf(const Json& left, const Json& right) {
  if (!left.is_number() || !right.is_number()) return left == right;
  if (left.is_number_float() != right.is_number_float() && std::abs(left.get<double>()) < 0x1p63 &&
      left.get<int64_t>() != right.get<int64_t>()) {
    return false;  // The library would round the integer to compare them.
  }
  return left == right && std::signbit(left.get<double>()) == std::signbit(right.get<double>());
}

// Where `actual` departs from the partial answer of a stored case, if it does. Objects match by
// subset, and a `null` in a list matches anything.
std::optional<std::string> departure_from(const Json& expect, const Json& actual,
                                          const std::string& path = "") {
  if (expect.is_object() && actual.is_object()) {
    for (const auto& [key, value] : expect.items()) {
      const std::string place = fmt::format("{}/{}", path, key);
      if (!actual.contains(key)) return fmt::format("{}: missing in {}", place, excerpt(actual));
      if (auto found = departure_from(value, actual[key], place)) return found;
    }
  } else if (expect.is_array() && actual.is_array() && expect.size() == actual.size()) {
    for (std::size_t i = 0; i < expect.size(); ++i) {
      if (expect[i].is_null()) continue;
      if (auto found = departure_from(expect[i], actual[i], fmt::format("{}/{}", path, i)))
        return found;
    }
  } else if (!same_leaf(expect, actual)) {
    return fmt::format("{}: expected {}, got {}", path, dump_json(expect), dump_json(actual));
  }
  return std::nullopt;
}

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

TEST(Expect, MatchesBySubsetAndByValue) {
  const auto matches = [](const char* expect, const char* actual) {
    return !departure_from(parse_json(expect), parse_json(actual));
  };
  EXPECT_TRUE(matches(R"({"a": [1, null]})", R"({"a": [1.0, 5], "b": 2})"));
  EXPECT_FALSE(matches(R"({"a": [1]})", R"({"a": [1, 2]})"));
  EXPECT_FALSE(matches(R"({"a": null})", R"({"a": "x"})"));
  EXPECT_FALSE(matches("[0]", "[-0.0]"));
  EXPECT_FALSE(matches("[9007199254740993]", "[9007199254740992.0]"));
}

TEST(StoredCases, HoldOnTheReference) { expect_stored_answers(*reference::make_backend()); }
TEST(StoredCases, HoldOnOptimized) { expect_stored_answers(*optimized::make_backend()); }

}  // namespace
}  // namespace stridewise::conformance
