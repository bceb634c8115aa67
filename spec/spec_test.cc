#include <gtest/gtest.h>

#include <cmath>

#include "spec/backend.h"
#include "spec/ops.h"
#include "spec/rules/common.h"

namespace stridewise {
namespace {

TEST(Float16, EveryValueSurvivesFloat32AndTiesGoToEven) {
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const float value = widen(Float16{bits});
    ASSERT_EQ(to_float16(value).bits, bits);
    ASSERT_EQ(to_float16(-value).bits, bits | 0x8000);
    const auto above = static_cast<std::uint16_t>(bits + 1);
    const float tie = above == 0x7c00 ? 65520.0F : (value + widen(Float16{above})) / 2;
    ASSERT_EQ(to_float16(tie).bits, bits % 2 == 0 ? bits : above);
    ASSERT_EQ(to_float16(std::nextafter(tie, 0.0F)).bits, bits);
    ASSERT_EQ(to_float16(std::nextafter(tie, INFINITY)).bits, above);
  }
  EXPECT_EQ(widen(Float16{0x0001}), 0x1p-24F);
  EXPECT_EQ(widen(Float16{0x3c00}), 1.0F);
  EXPECT_TRUE(std::isnan(widen(to_float16(NAN))));
}

TEST(BFloat16, TiesGoToEven) {
  EXPECT_EQ(widen(to_bfloat16(257.0F)), 256.0F);
  EXPECT_EQ(widen(to_bfloat16(259.0F)), 260.0F);
  EXPECT_TRUE(std::isnan(widen(to_bfloat16(std::bit_cast<float>(0x7f800001U)))));
}

TEST(Layout, OverflowIsReportedAndNeverWrapped) {
  constexpr int64_t kHuge = int64_t{1} << 40;
  EXPECT_EQ(storage_needed({{2, 3}, {1, 2}, 1}), 7);
  EXPECT_EQ(storage_needed({{kHuge, 0}, {kHuge, 1}, 5}), 0);
  EXPECT_EQ(storage_needed({{kHuge}, {kHuge}}), std::nullopt);
  EXPECT_EQ(checked_numel({kHuge, kHuge, 0}), std::nullopt);
  EXPECT_EQ(checked_numel({0, kHuge, kHuge}), 0);
}

TEST(Trace, RecordsBothSidesOfACheck) {
  std::vector<Firing> firings;
  const Trace trace(firings);
  EXPECT_EQ(spec::wrap_dim(-1, 3), 2);
  EXPECT_THROW(spec::wrap_dim(3, 3), Refusal);
  ASSERT_EQ(firings.size(), 2);
  EXPECT_EQ(firings[0].outcome, Firing::Outcome::Accepted);
  EXPECT_EQ(firings[1].outcome, Firing::Outcome::Refused);
  EXPECT_EQ(firings[1].rule, find_rule("dim.in-range"));
}

class Partial final : public Backend {
 public:
  Partial() : Backend({}) {
    implement(ops::alias, [](const Tensor& self) { return self; });
  }
  StoragePtr allocate(int64_t /*size*/) override { return nullptr; }
};

TEST(Backend, ClaimsOnlyWhatItImplements) {
  Partial backend;
  const Value dense = Tensor{.layout = row_major({2})};
  const Value jagged = Jagged{};
  EXPECT_EQ(backend.claims().ops.size(), 1);
  EXPECT_EQ(std::get<Tensor>(backend.call(ops::alias, std::array{Argument(&dense)})).numel(), 2);
  EXPECT_THROW(backend.call(ops::alias, std::array{Argument(&jagged)}), Unsupported);
  EXPECT_THROW(backend.call(ops::view, std::array{Argument(&dense), Argument(Dims{2})}),
               Unsupported);
}

TEST(Backend, RejectsAFunctionWithOtherParameters) {
  Partial backend;
  EXPECT_THROW(backend.implement(ops::view, [](const Tensor& self, int64_t) { return self; }),
               std::logic_error);
}

}  // namespace
}  // namespace stridewise
