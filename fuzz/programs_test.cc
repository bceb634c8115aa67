#include "fuzz/programs.h"

#include <gtest/gtest.h>
#include <rapidcheck/Random.h>

#include <nlohmann/json.hpp>

#include "conformance/case_builder.h"
#include "conformance/judge/fit.h"
#include "conformance/suite/views/arguments.h"
#include "conformance/wire/case_json.h"
#include "fuzz/moves.h"
#include "fuzz/shrink.h"
#include "reference/backend.h"

namespace stridewise::fuzz {
namespace {

using namespace conformance;

std::vector<Case> draw(const Claims& claims, std::uint64_t seed, int count) {
  const rc::Gen<Case> generator = programs(claims);
  rc::Random random(seed);
  std::vector<Case> drawn(count);
  for (Case& program : drawn) program = generator(random.split()).value();
  return drawn;
}

Claims everything() { return reference::make_backend()->claims(); }

TEST(Programs, FollowFromTheSeed) {
  const auto last = [](std::uint64_t seed) { return to_json(draw(everything(), seed, 20).back()); };
  EXPECT_EQ(last(1), last(1));
  EXPECT_NE(last(1), last(2));
}

TEST(Programs, UseEveryOpAndAreMostlyValid) {
  std::set<const Op*> accepted;
  int64_t steps = 0;
  int64_t refused = 0;
  for (const Case& program : draw(everything(), 1, 500)) {
    const Truth truth = truth_of(program);
    for (std::size_t i = 0; i < truth.steps.size(); ++i, ++steps) {
      if (truth.steps[i].refusing_rule() == nullptr) {
        accepted.insert(program.steps[i].op);
      } else {
        ++refused;
      }
    }
  }
  for (const Op* op : all_ops()) EXPECT_TRUE(accepted.contains(op)) << op->name;
  EXPECT_GT(refused, steps / 50);
  EXPECT_LT(refused, steps / 4);
}

TEST(Programs, AreWellFormedCases) {
  for (const Case& program : draw(everything(), 2, 300)) {
    EXPECT_NO_THROW(case_from_json(to_json(program)));
  }
}

TEST(Programs, KeepToTheClaims) {
  const Claims claims{.ops = {"alias", "cat", "to", "transpose"},
                      .dtypes = {DType::Int8, DType::Float32}};
  int64_t outside = 0;
  for (Case& program : draw(claims, 1, 200)) outside += fit_to_claims(program, claims) ? 1 : 0;
  EXPECT_EQ(outside, 0);
}

TEST(Moves, TheDefaultOneServesEveryView) {
  const auto reference = reference::make_backend();
  Rng rng(1);
  for (const Op* op : views::tensor_ops()) {
    int accepted = 0;
    for (int i = 0; i < 10; ++i) {
      Draft draft(*reference, reference->claims(), rng, Preserve::Permutation, kSmallScale);
      const std::string name = draft.add_input(make_input(DType::Float32, row_major({2, 1, 4})));
      draft.add_step(make_step(*op, default_move(*op).draw(draft, {name, draft[name]}).value()));
      accepted += draft.live().back() != name ? 1 : 0;
    }
    EXPECT_GT(accepted, 0) << op->name;
  }
}

TEST(Shrinks, AreWellFormedAndComeToAnEnd) {
  for (const Case& program : draw(everything(), 3, 30)) {
    rc::Shrinkable<Case> current = shrinkable(program);
    for (int depth = 0; auto smaller = current.shrinks().next(); ++depth) {
      ASSERT_LT(depth, 1000);
      current = *smaller;
      EXPECT_NO_THROW(case_from_json(to_json(current.value())));
    }
    EXPECT_LE(current.value().steps.size(), 2);
  }
}

}  // namespace
}  // namespace stridewise::fuzz
