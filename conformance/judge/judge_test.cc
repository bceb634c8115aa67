// Each test spoils the reference's own answer in one way, and looks at what is made of it.
#include "conformance/judge/judge.h"

#include <gmock/gmock.h>

#include "conformance/case_builder.h"
#include "conformance/execute.h"
#include "conformance/expected/condition.h"
#include "conformance/expected/versions.h"
#include "conformance/judge/compare.h"
#include "conformance/judge/fit.h"
#include "conformance/notation.h"
#include "conformance/suite/views/arguments.h"
#include "conformance/wire/json.h"
#include "reference/backend.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using End = Judgement::End;
using enum FaultKind;

struct Trial {
  // The implementation answers `test` as the spec answers `as_if`.
  explicit Trial(std::string_view text, std::string_view as_if = "")
      : test(parse_notation(text)),
        answer(execute(*reference::make_backend(), as_if.empty() ? test : parse_notation(as_if))) {}

  DenseEntry& dense(std::size_t step) { return std::get<DenseEntry>(answer.steps[step]); }
  void spoil_value(std::size_t step) { dense(step).values->bytes[3] ^= std::byte{1}; }
  Judgement judgement() const { return judge(test, truth_of(test), answer, claims); }
  std::vector<FaultKind> faults() const {
    std::vector<FaultKind> kinds;
    for (const Fault& fault : judgement().faults) kinds.push_back(fault.kind);
    return kinds;
  }

  Case test;
  Answer answer;
  Claims claims = reference::make_backend()->claims();
};

TEST(Judge, NamesTheGravestDifferenceOfAStep) {
  Trial trial("(2,1,3).transpose(0, 2)");
  EXPECT_THAT(trial.faults(), IsEmpty());
  trial.dense(0).strides->at(1) = 99;
  EXPECT_THAT(trial.faults(), ElementsAre(AllStrides));
  trial.dense(0).offset = 1;
  EXPECT_THAT(trial.faults(), ElementsAre(Strides));
  trial.dense(0).aliases = "";
  EXPECT_THAT(trial.faults(), ElementsAre(Aliasing));
  trial.spoil_value(0);
  EXPECT_THAT(trial.faults(), ElementsAre(Values));
  EXPECT_TRUE(trial.judgement().faults[0].rule->decides.contains(Aspect::Values));
  trial.dense(0).dtype = DType::Int32;
  EXPECT_THAT(trial.faults(), ElementsAre(Shape));
}

TEST(Judge, ComparesOnlyTheClaimedAspects) {
  Trial trial("(2,3).transpose(0, 1)");
  trial.dense(0).values.reset();
  trial.answer.storages.clear();
  EXPECT_THAT(trial.faults(), ElementsAre(Values));
  trial.claims.aspects = {Aspect::Strides, Aspect::Aliasing};
  EXPECT_THAT(trial.faults(), IsEmpty());
}

TEST(Judge, TellsRefusedFromAcceptedAndClassFromText) {
  EXPECT_THAT(Trial("(2,3).select(0, 1)", "(2,3).select(0, 2)").faults(), ElementsAre(Refused));
  const Trial accepted("(2,3).select(5, 1)", "(2,3).select(0, 1)");
  EXPECT_THAT(accepted.faults(), ElementsAre(Accepted));
  EXPECT_EQ(accepted.judgement().faults[0].rule->id, "dim.in-range");

  Trial worded("(2,3).select(5, 1)");
  auto& error = std::get<ErrorEntry>(worded.answer.steps[0]);
  error.message += "\nA stack trace.";
  EXPECT_THAT(worded.faults(), IsEmpty());
  error.message = "no";
  EXPECT_THAT(worded.faults(), ElementsAre(Messages));
  error.type = "ValueError";
  EXPECT_THAT(worded.faults(), ElementsAre(ErrorTypes));
  worded.claims.profile = Profile::Universal;
  EXPECT_THAT(worded.faults(), IsEmpty());
}

TEST(Judge, MasksRunningCountersOnly) {
  EXPECT_TRUE(same_message("size (3, j1)", "size (3, j904)"));
  EXPECT_FALSE(same_message("obj1", "obj2"));
  EXPECT_FALSE(same_message("size (3, j1)", "size (4, j1)"));
}

TEST(Judge, ComparesNumbersExactlyButLeavesOpenOnes) {
  Trial zero("(2).full_like(0.0)", "(2).full_like(-0.0)");
  EXPECT_THAT(zero.faults(), ElementsAre(Values));
  Trial nan("(2).full_like(nan)");
  nan.dense(0).values->bytes[0] ^= std::byte{1};
  EXPECT_THAT(nan.faults(), IsEmpty());
  EXPECT_THAT(Trial("(2).empty_like()", "(2).ones_like()").faults(), IsEmpty());
  EXPECT_THAT(Trial("(2).zeros_like()", "(2).empty_like()").faults(), ElementsAre(Values));

  Trial normal("(4).randn_like(seed=1)");
  normal.dense(0).values->bytes[0] ^= std::byte{1};
  EXPECT_THAT(normal.faults(), IsEmpty());
  normal.spoil_value(0);
  EXPECT_THAT(normal.faults(), ElementsAre(Values));
}

TEST(Judge, GoesOnPastAStrideToFindWrongData) {
  Trial trial("x = (2,3):(1,2); y = x.clone(); y.transpose(0, 1)",
              "x = (2,3):(1,2); y = x.clone(contiguous_format); y.transpose(0, 1)");
  EXPECT_THAT(trial.faults(), ElementsAre(Strides));
  trial.spoil_value(1);
  EXPECT_THAT(trial.faults(), ElementsAre(Strides, Values));
}

TEST(Judge, HoldsNothingAgainstWhatFollowsFromOtherStrides) {
  for (const std::string next : {"view([6])", "reshape([6])", "is_contiguous()", "contiguous()",
                                 "as_strided([3], [1])", "resize_([4])"}) {
    Trial trial("x = (2,3):(1,2); y = x.clone(); y." + next,
                "x = (2,3):(1,2); y = x.clone(contiguous_format); y." + next);
    EXPECT_THAT(trial.faults(), ElementsAre(Strides)) << next;
    trial.claims.profile = Profile::Universal;
    EXPECT_THAT(trial.faults(), IsEmpty()) << next;
  }
}

// A missing flag would raise false alarms after an excused stride.
TEST(Judge, IsToldOfEveryViewThatALayoutCanMakeRefuse) {
  const auto refuses = [](const Op& op, const Layout& layout, views::Operands operands) {
    CaseBuilder builder;
    operands.insert(operands.begin(), builder.input(make_input(DType::Float32, layout)));
    builder.step(op, std::move(operands));
    return truth_of(std::move(builder).finish()).steps[0].refusing_rule() != nullptr;
  };
  const Dims sizes{2, 1, 2};
  for (const Op* op : views::tensor_ops()) {
    if (op->reads_storage) continue;
    bool by_layout = false;
    bool by_idle_stride = false;
    for (const views::Operands& operands : views::small_arguments(*op, sizes)) {
      const bool usual = refuses(*op, row_major(sizes), operands);
      by_layout |= refuses(*op, {sizes, {1, 1, 3}, 1}, operands) != usual;
      by_idle_stride |= refuses(*op, {sizes, {2, 7, 1}}, operands) != usual;
    }
    EXPECT_TRUE(op->layout_can_refuse || !by_layout) << op->name;
    EXPECT_TRUE(op->reads_idle_strides || !by_idle_stride) << op->name;
  }
}

TEST(Judge, StillJudgesSignificantStridesAfterAnInsignificantOne) {
  Trial trial("x = (1,3); y = x.alias(); y.transpose(0, 1)");
  trial.dense(0).strides = {9, 1};
  trial.dense(1).strides = {1, 9};
  EXPECT_THAT(trial.faults(), ElementsAre(AllStrides));
  trial.dense(1).strides = {2, 9};
  EXPECT_THAT(trial.faults(), ElementsAre(AllStrides, Strides));
}

TEST(Judge, WithoutAliasingAWriteOpensTheOtherTensors) {
  Trial trial("x = (4); y = x.view([4]); y.fill_(0); x.alias()",
              "x = (4); y = x.clone(); y.fill_(0); x.alias()");
  EXPECT_THAT(trial.faults(), ElementsAre(Aliasing));
  trial.claims.aspects = {Aspect::Values};
  EXPECT_THAT(trial.faults(), IsEmpty());
  trial.spoil_value(1);
  EXPECT_THAT(trial.faults(), ElementsAre(Values));
}

TEST(Judge, ACopyByConventionMayBeAViewThatIsWrittenThrough) {
  Trial trial("x = (4); y = x.flip([]); y.fill_(0); x.alias()",
              "x = (4); y = x.alias(); y.fill_(0); x.alias()");
  trial.claims.aspects = {Aspect::Values};
  EXPECT_THAT(trial.faults(), ElementsAre(Values));
  trial.claims.profile = Profile::Universal;
  EXPECT_THAT(trial.faults(), IsEmpty());
  trial.test = parse_notation("x = (4); y = x.clone(); y.fill_(0); x.alias()");
  EXPECT_THAT(trial.faults(), ElementsAre(Values));
}

TEST(Judge, BlamesAStrayWriteOnTheStepThatWrote) {
  Trial in_input("x = (4); y = x.narrow(0, 0, 2); y.fill_(0); y.unsqueeze(0)");
  in_input.answer.storages[0].second.bytes[11] = {};
  EXPECT_EQ(in_input.judgement().faults.at(0).op, &ops::fill_);
  EXPECT_THAT(in_input.judgement().faults.at(0).detail, HasSubstr("address 2"));

  Trial in_copy("x = (4); c = x.clone(); y = c.narrow(0, 1, 2); y.fill_(0); c.alias()");
  in_copy.spoil_value(3);
  EXPECT_EQ(in_copy.judgement().faults.at(0).op, &ops::fill_);
  in_copy.dense(3).aliases = "x";  // It has moved, which no write does.
  EXPECT_EQ(in_copy.judgement().faults.at(0).op, &ops::alias);

  Trial failed("x = (2,3); x.resize_([4], channels_last); x.alias()");
  failed.dense(1).sizes = {4};
  EXPECT_EQ(failed.judgement().faults.at(0).op, &ops::resize_);
}

TEST(Judge, BlamesARefusedWriteThatBreaksItsDestination) {
  Trial trial("x = (2); x.resize_([-1]); x.alias()");
  trial.answer.steps[1] = ErrorEntry{"RuntimeError", "negative size"};
  EXPECT_EQ(trial.judgement().faults.at(0).op, &ops::resize_);
}

TEST(Judge, LeavesOpenWhetherAListFollowsAResizeOfItsItem) {
  const std::string resized = "x = (2,2); l = x.unbind(); a = l.item_at(0); a.resize_([1])";
  EXPECT_FALSE(truth_of(parse_notation(resized)).unsupported);
  EXPECT_TRUE(truth_of(parse_notation(resized + "; l.item_at(0)")).unsupported);
}

TEST(Judge, TheUniversalProfileTakesEitherNestedLayout) {
  Trial trial("a = (2); b = (1); nested_tensor([a, b], strided)",
              "a = (2); b = (1); nested_tensor([a, b], jagged)");
  EXPECT_THAT(trial.faults(), ElementsAre(Shape));
  trial.claims.profile = Profile::Universal;
  EXPECT_THAT(trial.faults(), IsEmpty());
  std::get<NestedEntry>(trial.answer.steps[0]).components.pop_back();
  EXPECT_THAT(trial.faults(), ElementsAre(Shape));
}

TEST(Judge, TheUniversalProfileLetsAnEmptyBatchKeepItsRegularSizes) {
  Trial trial(
      "a = (2,3); n = nested_tensor([a], strided); e = n.narrow(0, 0, 0); "
      "e.to_padded_tensor(0)");
  trial.dense(2).sizes = {0, 0, 3};
  EXPECT_THAT(trial.faults(), ElementsAre(Shape));
  trial.claims.profile = Profile::Universal;
  EXPECT_THAT(trial.faults(), IsEmpty());
}

TEST(Judge, TheUniversalProfileLeavesConventionsAlone) {
  Trial trial("(2,3).squeeze(0)");
  trial.answer.steps[0] = ErrorEntry{"ValueError", "the size is not 1"};
  EXPECT_THAT(trial.faults(), ElementsAre(Refused));
  trial.claims.profile = Profile::Universal;
  EXPECT_THAT(trial.faults(), IsEmpty());
  EXPECT_EQ(trial.judgement().end, End::NoEvidence);
}

TEST(Judge, AnExtensionMayBeRefusedButNotGotWrong) {
  Trial trial("v = (8); n = nested_tensor_from_jagged(v, [2,3,6], [1,3]); n.to_padded_tensor(0)");
  trial.spoil_value(1);
  EXPECT_THAT(trial.faults(), ElementsAre(Values));
  trial.answer.steps[1] = ErrorEntry{"RuntimeError", "holes"};
  EXPECT_THAT(trial.faults(), IsEmpty());
  EXPECT_EQ(trial.judgement().end, End::Unsupported);
}

TEST(Judge, JaggedOffsetsAreStridesAndComponentSizesAreShape) {
  Trial trial("v = (8); nested_tensor_from_jagged(v, [2,3,6])");
  auto& nested = std::get<NestedEntry>(trial.answer.steps[0]);
  nested.rows->offsets[0] = 0;
  EXPECT_THAT(trial.faults(), ElementsAre(Strides));
  nested.components[1].sizes = {2};
  EXPECT_THAT(trial.faults(), ElementsAre(Shape));
}

TEST(Judge, AnUnclaimedGeneratorMustRepeatAndMustUseItsSeed) {
  const auto faults = [](int asked, int used) {
    const auto text = [](int first, int second) {
      return fmt::format("x = (40); a = x.rand_like(seed={}); x.rand_like(seed={}); a.clone()",
                         first, second);
    };
    Trial trial(text(1, asked), text(7, used));
    trial.claims.generators.clear();
    return trial.faults();
  };
  EXPECT_THAT(faults(1, 7), IsEmpty());
  EXPECT_THAT(faults(2, 8), IsEmpty());
  EXPECT_THAT(faults(1, 8), ElementsAre(Values));
  EXPECT_THAT(faults(2, 7), ElementsAre(Values));

  Trial constant("(40).rand_like()", "(40).ones_like()");
  constant.claims.generators.clear();
  EXPECT_THAT(constant.faults(), ElementsAre(Values));
}

TEST(Judge, ARandomFillMayRepeatWhereComponentsOverlap) {
  for (const std::string nested :
       {"x = (2,64):(0,1); n = x.nested_narrow(1, 0, 64, strided); ",
        "x = (2,8,64):(64,0,1); n = x.nested_narrow(1, 0, 8, strided); ",
        "v = (64); n = nested_tensor_from_jagged(v, [0,0,64], [64,64]); "}) {
    Trial right(nested + "n.rand_like()");
    Trial wrong(nested + "n.rand_like()", nested + "n.zeros_like()");
    right.claims.generators = wrong.claims.generators = {};
    EXPECT_THAT(right.faults(), IsEmpty()) << nested;
    EXPECT_THAT(wrong.faults(), ElementsAre(Values)) << nested;
  }
}

TEST(Judge, AnAnswerThatDodgesIsNoPass) {
  for (const Entry& dodge :
       {Entry(SkippedEntry{}), Entry(UnobservedEntry{}), Entry(AdapterErrorEntry{})}) {
    Trial trial("(2,3).select(5, 1)");
    trial.answer.steps[0] = dodge;
    EXPECT_THAT(trial.faults(), ElementsAre(AdapterError));
    trial.answer.steps.clear();
    EXPECT_THAT(trial.faults(), ElementsAre(AdapterError));
  }
}

TEST(Fit, ReachesALayoutThroughTheClaimedViews) {
  using Ops = decltype(Claims::ops);
  for (const Ops& ops :
       {Ops{"clone", "as_strided"}, Ops{"clone", "slice", "view", "permute", "expand", "unfold"},
        Ops{"clone", "narrow", "reshape", "transpose", "expand", "unfold"}}) {
    for (const std::string layout : {"(2,3):(1,2)", "(2,3):(10,2)+3", "(2,1,3,2):(1,7,0,5)", "()+2",
                                     "(3,2):(3,2)", "(2,3,4):(4,8,1)", "(4)/9", "(3,2):(1,1)"}) {
      const Case original = parse_notation(layout + ".clone()");
      Case fitted = original;
      const auto unclaimed = fit_to_claims(fitted, {.ops = ops, .inputs = Inputs::Contiguous});
      ASSERT_EQ(unclaimed, std::nullopt) << layout;
      EXPECT_EQ(fitted.inputs[0].layout, row_major({fitted.inputs[0].storage}));
      const Entry reached = truth_of(fitted).steps.end()[-2].entry;
      const Entry wanted = truth_of(parse_notation(layout + ".alias()")).steps[0].entry;
      ASSERT_EQ(shape_difference(wanted, reached), std::nullopt) << layout;
      EXPECT_EQ(significant_strides_difference(wanted, reached), std::nullopt) << layout;
      EXPECT_EQ(values_difference(wanted, reached), std::nullopt) << layout;
    }
  }
}

TEST(Fit, KeepsToTheClaims) {
  const auto unclaimed = [](std::string_view text, const Claims& claims) {
    Case test = parse_notation(text);
    return fit_to_claims(test, claims).value_or(to_notation(test));
  };
  EXPECT_EQ(unclaimed("(2).neg()", {.ops = {"to"}}), "the op neg");
  EXPECT_EQ(unclaimed("(2).to(int8)", {.ops = {"to"}, .dtypes = {DType::Float32}}),
            "the dtype int8");
  EXPECT_EQ(unclaimed("(2).clone()", {.ops = {"clone"}, .preserve = {Preserve::ThreeRule}}),
            "the permutation edition");
  EXPECT_EQ(unclaimed("(2):(3).neg()", {.ops = {"neg"}, .inputs = Inputs::Contiguous}),
            "strided inputs");
  EXPECT_EQ(unclaimed("x = (2); y = x.neg(); y.alias()", {.ops = {"neg"}}),
            to_notation(parse_notation("x = (2); y = x.neg()")));
}

TEST(Fit, DropsAnUnjudgedRefusalAndKeepsTheValidCallsBesideIt) {
  const auto steps_left = [](std::string_view text) {
    Case test = parse_notation(text);
    Truth truth = truth_of(test);
    return drop_unjudged_refusals(test, truth, {.aspects = {Aspect::Values}}) ? test.steps.size()
                                                                              : 0;
  };
  EXPECT_EQ(steps_left("x = (2,3); x.select(0, 0); x.select(0, 1); x.select(0, 2)"), 2);
  EXPECT_EQ(steps_left("x = (2,3); x.select(0, 2); x.select(0, 3)"), 0);
  EXPECT_EQ(steps_left("x = (2,3); y = x.select(0, 0); y.select(0, 3)"), 0);
}

TEST(Condition, KnowsTheFactsOfAStep) {
  const Case test = parse_notation(
      "v = (8,2) int8; n = nested_tensor_from_jagged(v, [2,3,6], [1,3]); n.select(0, -1)");
  const Truth truth = truth_of(test);
  const Entry error = ErrorEntry{"TypeError", "this or that"};
  const auto holds = [&](std::string_view text, std::size_t step = 1) {
    return parse_condition(text, {})({test, truth, step, &error});
  };
  for (const char* text :
       {"index < 0", "dim == 0", "dim != self.ragged_dim", "self.layout == jagged", "self.holes",
        "not self.empty", "self.rank == 3", "self.batch >= 2", "self.dtype in [uint8, int8]",
        "result.sizes == [3, 2]", "result.sizes contains 2", "dim > 0 or index == -1",
        "after nested_tensor_from_jagged", "message contains this or that", "error == TypeError",
        "not message contains that or this", "self.dtype != [uint8, bool]"}) {
    EXPECT_TRUE(holds(text)) << text;
  }
  for (const char* text :
       {"index >= 0", "self.layout == dense", "result.holes", "start != 0", "after view",
        "message contains else", "result.sizes == [3]", "self.dtype != [uint8, int8]"}) {
    EXPECT_FALSE(holds(text)) << text;
  }
  EXPECT_TRUE(holds("lengths != none", 0));
  EXPECT_TRUE(holds("offsets.length == 3", 0));
  for (const char* text : {"dimm < 0", "self.colour == 1", "self.dtype == int7", "fired no.rule",
                           "dim <", "", "after nothing"}) {
    EXPECT_THROW(parse_condition(text, {}), Malformed) << text;
  }
  EXPECT_THROW(parse_condition("start < 0", {&ops::select}), Malformed);
}

TEST(Versions, CompareAsManyNumbersAsTheBoundHas) {
  EXPECT_TRUE(version_satisfies("2.16.0+cpu", ">=2.9, <3"));
  EXPECT_TRUE(version_satisfies("2.15.1", "==2.15"));
  EXPECT_FALSE(version_satisfies("2.15.1", ">2.15"));
  EXPECT_FALSE(version_satisfies("1.6.0", ">=2.15"));
  EXPECT_FALSE(version_satisfies("2.15.0", "!=2.15"));
  EXPECT_THROW(version_satisfies("2", "2.15"), Malformed);
  EXPECT_THROW(version_satisfies("2", ">=2.x"), Malformed);
}

}  // namespace
}  // namespace stridewise::conformance
