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
  std::vector<double> steps;
  for (std::size_t i = 0; i < all_faults().size(); i += 20) {
    const auto caught = fuzz_until_caught(all_faults()[i], 1, {.programs = 50'000});
    ASSERT_TRUE(caught) << all_faults()[i].name;
    steps.push_back(static_cast<double>(caught->shrunk.steps.size()));
  }
  EXPECT_LE(median(steps), 3);
}

TEST(PlantedFaults, HaveDistinctNames) {
  std::set<std::string_view> names;
  for (const Fault& fault : all_faults())
    EXPECT_TRUE(names.insert(fault.name).second) << fault.name;
}

}  // namespace
}  // namespace stridewise::faults
