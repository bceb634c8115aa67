#include "conformance/randomness.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/case_builder.h"
#include "conformance/execute.h"
#include "reference/backend.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

using testing::HasSubstr;

// A fair fill, which a test may then spoil.
class Fill {
 public:
  Fill(const Op& op, DType dtype, const Layout& layout, std::vector<Operand> operands = {}) {
    CaseBuilder builder;
    operands.insert(operands.begin(), builder.input(make_input(dtype, layout)));
    builder.step(op, std::move(operands));
    const Case test = std::move(builder).finish();
    step = test.steps[0];
    entry = std::get<DenseEntry>(execute(*reference::make_backend(), test).steps[0]);
  }

  Scalar get(int64_t i) const { return to_scalar((*entry.values)[i], entry.dtype); }
  double real(int64_t i) const { return to_element(get(i), DType::Float64).as<double>(); }
  void set(int64_t i, const Scalar& value) {
    const int64_t width = element_size(entry.dtype);
    std::memcpy(&entry.values->bytes[i * width], to_element(value, entry.dtype).bytes.data(),
                width);
  }
  int64_t size() const { return entry.values->size(); }
  std::string complaint() const { return implausible_random_fill(step, entry).value_or(""); }

  Step step;
  DenseEntry entry;
};

const Layout kGrid = row_major({60, 50});

TEST(Randomness, PassesBothGeneratorsInEveryDType) {
  for (const DType dtype : kDTypes) {
    for (const Generator generator : enum_values<Generator>()) {
      for (const Layout& layout :
           {row_major({}), row_major({0}), row_major({20}), Layout{{40, 3, 50}, {1, 2000, 40}}}) {
        SCOPED_TRACE(std::string(name_of(dtype)) + " " + std::string(name_of(generator)));
        const int64_t seed = layout.numel();
        if (!is_complex(dtype)) {
          EXPECT_EQ(
              Fill(ops::randint_like, dtype, layout, {ops::kNone, int64_t{2}, seed, generator})
                  .complaint(),
              "");
        }
        if (!is_floating(dtype) && !is_complex(dtype)) continue;
        EXPECT_EQ(Fill(ops::rand_like, dtype, layout, {seed, generator}).complaint(), "");
        EXPECT_EQ(Fill(ops::randn_like, dtype, layout, {seed, generator}).complaint(), "");
      }
    }
  }
}

TEST(Randomness, AllowsForRoundingAndForTheBiasOfAModulo) {
  const std::vector<std::tuple<DType, int64_t, int64_t>> requests{
      {DType::BFloat16, 0, 1000},
      {DType::Float16, 2049, 2052},
      {DType::Float16, -65504, 65505},
      {DType::Float32, 0, INT64_MAX},
      {DType::Float64, INT64_MIN, 0},
      {DType::Int32, 0, (1 << 28) - (1 << 23)},
      {DType::Int64, INT64_MIN, 1LL << 62},
      {DType::Int64, INT64_MAX - 3, INT64_MAX},
      {DType::Int8, 5, 6}};
  for (const auto& [dtype, low, high] : requests) {
    const Fill fill(ops::randint_like, dtype, row_major({20'000}),
                    {low, high, ops::kNone, Generator::Mt19937});
    EXPECT_EQ(fill.complaint(), "") << name_of(dtype) << " from " << low << " to " << high;
  }
}

TEST(Randomness, FindsOneNumberOutOfRange) {
  const auto spoilt = [](Fill fill, const Scalar& value) {
    fill.set(2, value);
    return fill.complaint();
  };
  const Layout few = row_major({3});
  EXPECT_EQ(spoilt({ops::rand_like, DType::Float16, few}, 1.0),
            "element 2 holds 1, which is not in [0, 1)");
  EXPECT_THAT(spoilt({ops::rand_like, DType::Complex64, few}, Complex<double>{0.5, -0.5}),
              HasSubstr("holds -0.5"));
  EXPECT_THAT(spoilt({ops::randn_like, DType::Float32, few}, NAN), HasSubstr("element 2"));
  EXPECT_THAT(spoilt({ops::randn_like, DType::Float32, few}, -11.0), HasSubstr("element 2"));
  const std::vector<Operand> bounds{int64_t{-3}, int64_t{9}};
  EXPECT_THAT(spoilt({ops::randint_like, DType::Int8, few, bounds}, int64_t{9}),
              HasSubstr("from -3 to 8"));
  EXPECT_THAT(spoilt({ops::randint_like, DType::Float32, few, bounds}, -4.0),
              HasSubstr("from -3 to 8"));
  EXPECT_THAT(spoilt({ops::randint_like, DType::Float32, few, bounds}, 0.5),
              HasSubstr("from -3 to 8"));
}

TEST(Randomness, FindsElementsThatWereNotWritten) {
  Fill fill(ops::rand_like, DType::Float32, kGrid);
  for (int64_t i = 1; i <= 8; ++i) fill.set(fill.size() - i, 0.0);
  EXPECT_THAT(fill.complaint(), HasSubstr("never written"));

  fill.entry.values->certainties.assign(fill.size(), Certainty::Exact);
  fill.entry.values->certainties[5] = Certainty::Open;
  EXPECT_EQ(fill.complaint(), "element 5 has no value");
}

TEST(Randomness, FindsAWrongDistribution) {
  const auto mapped = [](Fill fill, double (*change)(double)) {
    for (int64_t i = 0; i < fill.size(); ++i) fill.set(i, change(fill.real(i)));
    return fill.complaint();
  };
  const auto misshapen = HasSubstr("distribution function");
  EXPECT_THAT(mapped({ops::rand_like, DType::BFloat16, kGrid}, [](double x) { return x * x; }),
              misshapen);
  EXPECT_THAT(mapped({ops::randn_like, DType::Float64, kGrid}, [](double x) { return 2 * x; }),
              misshapen);
  EXPECT_THAT(mapped({ops::randint_like, DType::UInt8, kGrid, {ops::kNone, int64_t{4}}},
                     [](double x) { return std::min(x, 2.0); }),
              misshapen);
}

TEST(Randomness, FindsARepeatedBlockAlongAnyDimension) {
  Fill rows(ops::randn_like, DType::Float16, kGrid);
  for (int64_t i = 0; i < 50; ++i) rows.set(30 * 50 + i, rows.get(i));
  EXPECT_THAT(rows.complaint(), HasSubstr("along dimension 1, the"));

  Fill columns(ops::rand_like, DType::Float32, kGrid);
  for (int64_t i = 0; i < 60; ++i) columns.set(i * 50 + 25, columns.get(i * 50));
  EXPECT_THAT(columns.complaint(), HasSubstr("along dimension 0, the"));

  Fill bits(ops::randint_like, DType::Bool, row_major({400}), {ops::kNone, int64_t{2}});
  for (int64_t i = 0; i < 200; ++i) bits.set(200 + i, bits.get(i));
  EXPECT_THAT(bits.complaint(), HasSubstr("repeated"));
}

TEST(Randomness, FindsNeighboursThatDependOnEachOther) {
  Fill mirrored(ops::randn_like, DType::Float32, kGrid);
  for (int64_t i = 0; i < mirrored.size(); ++i) {
    if (i / 50 % 2 == 1) mirrored.set(i, -mirrored.real(i - 50));
  }
  EXPECT_THAT(mirrored.complaint(), HasSubstr("along dimension 0, neighbours"));

  Fill parts(ops::rand_like, DType::Complex64, kGrid);
  for (int64_t i = 0; i < parts.size(); ++i)
    parts.set(i, Complex<double>{parts.real(i), 0.999 * (1 - parts.real(i))});
  EXPECT_THAT(parts.complaint(), HasSubstr("from real to imaginary part, neighbours"));
}

TEST(Randomness, HasNothingToSayOfOtherOpsOrOfResultsWithoutValues) {
  EXPECT_EQ(Fill(ops::zeros_like, DType::Float32, kGrid).complaint(), "");
  Fill fill(ops::rand_like, DType::Float32, kGrid);
  fill.entry.values.reset();
  EXPECT_EQ(fill.complaint(), "");
}

}  // namespace
}  // namespace stridewise::conformance
