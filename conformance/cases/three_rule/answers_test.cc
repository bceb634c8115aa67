#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "conformance/case_builder.h"
#include "conformance/execute.h"
#include "conformance/suite/layouts.h"
#include "optimized/backend.h"
#include "reference/backend.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

struct Recorded {
  Layout input;
  Dims strides;
};

Dims next_list(std::istream& line) {
  std::string word;
  line >> word;
  Dims numbers;
  std::istringstream digits(word);
  for (int64_t number = 0; digits >> number; digits.ignore()) numbers.push_back(number);
  return numbers;
}

std::vector<Recorded> recorded_answers() {
  std::ifstream file("conformance/cases/three_rule/answers.txt");
  std::vector<Recorded> answers;
  for (std::string text; std::getline(file, text);) {
    if (text.starts_with('#')) continue;
    std::istringstream line(text);
    const Dims sizes = next_list(line);
    const Dims given = next_list(line);
    const bool all = text.find('*') != std::string::npos;
    for (const Dims& strides : all ? all_tuples(std::ssize(sizes), 0, 7) : std::vector{given}) {
      answers.push_back({{sizes, strides}, next_list(line)});
    }
  }
  return answers;
}

TEST(ThreeRuleEdition, GivesTheStridesOfPyTorch16) {
  const std::vector<Recorded> answers = recorded_answers();
  ASSERT_EQ(answers.size(), 33'825 + 4'000);
  const std::array backends{reference::make_backend(), optimized::make_backend()};
  // The ops take turns, since PyTorch gave one answer for them all.
  const std::array steps{make_step(ops::clone, {"x"}), make_step(ops::to, {"x", DType::Float64}),
                         make_step(ops::empty_like, {"x"}), make_step(ops::ones_like, {"x"}),
                         make_step(ops::rand_like, {"x"})};
  std::map<std::string_view, int> citations;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    Case test{.inputs = {make_input(DType::Float32, answers[i].input)},
              .steps = {steps[i % steps.size()]},
              .preserve = Preserve::ThreeRule};
    test.inputs[0].name = "x";
    for (const auto& backend : backends) {
      Firings firings;
      const Answer answer = execute(*backend, test, &firings);
      ASSERT_EQ(to_string(*std::get<DenseEntry>(answer.steps[0]).strides),
                to_string(answers[i].strides))
          << backend->claims().name << " on " << to_string(answers[i].input);
      for (const Firing& firing : firings[0]) ++citations[firing.rule->id];
    }
  }
  for (const char* rule : {"preserve.dense", "preserve.channels-last", "preserve.contiguous"})
    EXPECT_GT(citations[rule], 1000) << rule;
}

}  // namespace
}  // namespace stridewise::conformance
