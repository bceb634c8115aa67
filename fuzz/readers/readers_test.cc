#include "fuzz/readers/readers.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "conformance/files.h"

namespace stridewise::fuzz::readers {
namespace {

TEST(Readers, TellGoodTextFromBad) {
  EXPECT_TRUE(cases(R"({"inputs": {"x": {"sizes": [2]}}, "steps": [{"op": "neg", "self": "x"}]})"));
  EXPECT_TRUE(notation("(2,3).view([6])"));
  EXPECT_TRUE(greetings(R"({"protocol": 1})"));
  EXPECT_TRUE(lists("format = 1"));
  for (const auto read : {cases, notation, answers, greetings, lists}) EXPECT_FALSE(read("{]"));
}

// Each file is named after the reader that it once broke.
TEST(Readers, SurviveWhatLibFuzzerFound) {
  const std::map<std::string, bool (*)(std::string_view)> readers{{"cases", cases},
                                                                  {"notation", notation},
                                                                  {"answers", answers},
                                                                  {"greetings", greetings},
                                                                  {"lists", lists}};
  for (const auto& file : std::filesystem::directory_iterator("fuzz/readers/regressions")) {
    const std::string name = file.path().filename();
    const auto read = readers.at(name.substr(0, name.find('-')));
    EXPECT_NO_THROW(read(conformance::read_file(file))) << name;
  }
}

}  // namespace
}  // namespace stridewise::fuzz::readers
