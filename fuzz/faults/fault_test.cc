#include "fuzz/faults/fault.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "conformance/wire/json_file.h"
#include "fuzz/faults/score.h"

namespace stridewise::faults {
namespace {

TEST(PlantedFaults, CoverEveryOp) {
  std::set<const Op*> covered;
  for (const Fault& fault : all_faults()) covered.insert(fault.ops.begin(), fault.ops.end());
  for (const Op* op : all_ops()) EXPECT_TRUE(covered.contains(op)) << op->name;
}

TEST(PlantedFaults, CoverEveryReportedKind) {
  std::set<std::string> covered;
  for (const Fault& fault : all_faults()) covered.emplace(name_of(fault.kind));
  int reports = 0;
  conformance::for_each_object(
      "conformance/cases/reported.jsonl", [&](const conformance::Json& report) {
        EXPECT_TRUE(covered.contains(report.at("fault").get<std::string>())) << report.at("fault");
        ++reports;
      });
  EXPECT_GT(reports, 0);
}

// The whole score takes minutes; see docs/fuzzing.md.
TEST(PlantedFaults, ASampleIsCaughtAndShrunk) {
  for (const char* name : {"view-count-wraps", "rand-like-seed-32", "longest-row-cached"}) {
    const Fault& fault = *std::ranges::find(all_faults(), name, &Fault::name);
    const auto caught = fuzz_until_caught(fault, 1, {.programs = 50'000});
    ASSERT_TRUE(caught) << name;
    EXPECT_LE(caught->shrunk.steps.size(), 4) << name;
    EXPECT_LE(count_elements(caught->shrunk), 8) << name;
  }
}

TEST(PlantedFaults, HaveDistinctNames) {
  std::set<std::string_view> names;
  for (const Fault& fault : all_faults())
    EXPECT_TRUE(names.insert(fault.name).second) << fault.name;
}

}  // namespace
}  // namespace stridewise::faults
