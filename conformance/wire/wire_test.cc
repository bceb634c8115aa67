#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "conformance/case_builder.h"
#include "conformance/notation.h"
#include "conformance/wire/answer_json.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/json_file.h"

namespace stridewise::conformance {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> read_cases(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> cases;
  for_each_object(stream, "file", [&](const Json& json) {
    cases.push_back(dump_json(to_json(case_from_json(json))));
  });
  return cases;
}

std::string with_input(const std::string& input) {
  return R"({"inputs": {"x": )" + input + R"(}, "steps": []})";
}

std::string with_step(const std::string& step) {
  return R"({"inputs": {"x": {"sizes": [2]}}, "steps": [)" + step + "]}";
}

TEST(CaseFile, GivesTheSameCasesHoweverItWasSaved) {
  const std::string line = R"({"id": "a \"}", "inputs": {"x": {"sizes": [2]}}, "steps": []})";
  const std::string pretty = parse_json(line).dump(2);
  const auto clean = read_cases(line + "\n" + line + "\n");
  ASSERT_EQ(clean.size(), 2);
  EXPECT_EQ(read_cases("\xef\xbb\xbf" + line + "\r\n\r\n" + line), clean);
  EXPECT_EQ(read_cases(pretty + "\n" + pretty), clean);
  EXPECT_EQ(read_cases("[\n" + pretty + ",\n" + pretty + "\n]\n"), clean);
}

TEST(CaseFile, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> samples{
      {"\n\n{\"steps\":\n[}", "file:4: bad JSON"},
      {"[" + with_step(""), "the array is not closed"},
      {"\xff\xfe{", "not UTF-8"},
      {"{\"steps\": " + std::string(100, '['), "past the limit of 32 levels"},
      {"\n" + with_input(R"({"size": [2]})"), R"(file:2: input "x": unknown field "size")"},
      {with_input(R"({"sizes": [2], "dtype": "float"})"), "dtype must be one of bool, uint8"},
      {with_input(R"({"sizes": [2], "offset": 1, "storage": 2})"), "needs a storage of 3"},
      {with_input(R"({"sizes": [2], "strides": [-1]})"), "a stride is negative"},
      {with_input(R"({"sizes": [100000, 100000]})"), "past the limit"},
      {with_input(R"({"sizes": [4294967296, 4294967296]})"), "does not fit in int64"},
      {with_input(R"({"sizes": [1], "dtype": "uint8", "data": [256]})"), "256 in data is not a"},
      {with_step(R"({"op": "veiw"})"), R"(step 1: unknown op "veiw")"},
      {with_step(R"({"op": "view", "self": "x"})"), R"("size" is missing)"},
      {with_step(R"({"op": "alias", "self": "y"})"), "the name of an input or an earlier step"},
      {with_step(R"({"op": "alias", "self": "x", "name": "x"})"), "a new name"},
      {with_step(R"({"op": "squeeze", "self": "x", "dim": 9223372036854775808})"), "fits in int64"},
  };
  for (const auto& sample : samples) {
    EXPECT_THAT([&] { read_cases(sample.first); },
                ThrowsMessage<Malformed>(HasSubstr(sample.second)));
  }
}

TEST(Elements, SurviveTheWireInEveryDType) {
  for (const DType dtype : kDTypes) {
    const Elements sent{dtype, initial_bytes(make_input(dtype, row_major({300})))};
    const Elements read = elements_from_json(parse_json(dump_json(to_json(sent))), dtype, "values");
    EXPECT_EQ(read.bytes, sent.bytes) << name_of(dtype);
    EXPECT_TRUE(read.certainties.empty());
  }
}

TEST(Elements, AreNeverRoundedIntoAMatch) {
  const auto fits = [](const char* text, DType dtype) {
    return elements_from_json(parse_json(text), dtype, "values").certainty(0) == Certainty::Exact;
  };
  EXPECT_TRUE(fits("[1.0]", DType::Int64));
  EXPECT_TRUE(fits("[9007199254740993]", DType::Int64));
  EXPECT_TRUE(fits(R"(["nan"])", DType::BFloat16));
  EXPECT_FALSE(fits("[9007199254740993]", DType::Float64));
  EXPECT_FALSE(fits("[0.1]", DType::Float32));
  EXPECT_FALSE(fits("[256]", DType::UInt8));
  EXPECT_FALSE(fits("[2]", DType::Bool));
  EXPECT_FALSE(fits("[null]", DType::Int8));
}

TEST(Notation, ReadsShortFormsAndPrintsWhatItReads) {
  EXPECT_EQ(to_notation(parse_notation("(2,3):(1,2)+1.view(3, 2)")),
            "x = (2,3):(1,2)+1; y = x.view([3,2])");
  EXPECT_EQ(to_notation(parse_notation("(2) int8 fill_(-1.5)")),
            "x = (2):(1) int8; y = x.fill_(-1.5)");
  for (const Op* op : all_ops()) {
    const std::string printed = to_notation(parse_notation(op->example));
    EXPECT_EQ(to_notation(parse_notation(printed)), printed);
  }
  EXPECT_THAT([] { parse_notation("(2,3.view()"); },
              ThrowsMessage<Malformed>(HasSubstr("column 5")));
}

}  // namespace
}  // namespace stridewise::conformance
