#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/explain/coverage.h"
#include "conformance/explain/explanation.h"
#include "conformance/notation.h"
#include "conformance/suite/suite.h"
#include "spec/rules/common.h"

namespace stridewise::conformance {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Explain, NamesTheDimensionsThatStopAView) {
  const std::string text = explain(parse_notation("(4,2,3):(6,1,2).view([4,6])"));
  EXPECT_THAT(text, HasSubstr("view.chunks (universal, refuses the call)"));
  EXPECT_THAT(text, HasSubstr("dimensions 1 and 2"));
  EXPECT_THAT(text, Not(HasSubstr("holds)")));
}

TEST(Explain, NamesThePreserveRuleOfEachEdition) {
  Case test = parse_notation("(3,4):(2,6).clone()");
  EXPECT_THAT(explain(test), HasSubstr("preserve.permutation"));
  EXPECT_THAT(explain(test), HasSubstr("-> (3,4):(1,3)"));
  test.preserve = Preserve::ThreeRule;
  EXPECT_THAT(explain(test), Not(HasSubstr("preserve.permutation")));
  EXPECT_THAT(explain(test), HasSubstr("-> (3,4):(4,1)"));
}

TEST(Explain, DrawsWhatEachTensorAddresses) {
  EXPECT_THAT(explain(parse_notation("(2,2):(0,2)+1.select(1, 1)")),
              HasSubstr("  address  0     1  2     3\n"
                        "  value    1     2  3     4\n"
                        "  x        .  0,0+  .  0,1+\n"
                        "  y        .     .  .    0+\n"));
}

TEST(Coverage, WantsBothSidesOfARuleThatCanRefuse) {
  Coverage coverage;
  EXPECT_EQ(coverage.gap(spec::kDimInRange), "never fires");
  coverage.add(parse_notation("(2,3).transpose(0, 1).transpose(0, 1)"));
  EXPECT_EQ(coverage.of(spec::kDimInRange).accepted, 1);
  EXPECT_EQ(coverage.gap(spec::kDimInRange), "never refuses");
  coverage.add(parse_notation("(2,3).transpose(0, 2)"));
  EXPECT_EQ(coverage.gap(spec::kDimInRange), std::nullopt);
}

TEST(Suite, ExercisesEveryRuleAndEveryOp) {
  Coverage coverage;
  for_each_case(Depth::Default, [&](Case&& test) { coverage.add(test); });
  for (const Rule* rule : all_rules()) {
    EXPECT_EQ(coverage.gap(*rule), std::nullopt) << rule->id;
    EXPECT_EQ(find_rule(rule->id), rule) << "two rules are named " << rule->id;
  }
  for (const Op* op : all_ops()) {
    EXPECT_GE(coverage.cases_for(*op), op->params.size() > 1 ? 1000 : 100) << op->name;
  }
  EXPECT_GE(coverage.cases(), 200000);
  EXPECT_GE(coverage.nested_cases(), coverage.cases() / 10);
}

}  // namespace
}  // namespace stridewise::conformance
