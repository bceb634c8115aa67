#include "fuzz/readers/readers.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "conformance/expected/expected.h"
#include "conformance/files.h"
#include "conformance/judge/judge.h"
#include "conformance/notation.h"
#include "conformance/wire/answer_json.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/greeting.h"
#include "conformance/wire/json_file.h"

namespace stridewise::fuzz::readers {
namespace {

using namespace conformance;

template <class Read>
bool accepts(Read read) {
  try {
    read();
    return true;
  } catch (const Malformed&) {
    return false;
  }
}

// Reading `text` and writing it again must change nothing.
template <class Rewrite>
void require_stable(const std::string& text, Rewrite rewrite) {
  std::string again;
  try {
    again = rewrite(text);
  } catch (const Malformed& error) {
    again = error.what();
  }
  if (again != text) throw std::logic_error(fmt::format("{}\nreads back as\n{}", text, again));
}

template <class Read>
void require_stable_json(const Json& json, Read read) {
  require_stable(dump_json(json), [&](const std::string& text) {
    return dump_json(to_json(read(parse_json(text))));
  });
}

}  // namespace

bool cases(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return accepts([&] {
    for_each_object(stream, "input", [](const Json& json) {
      require_stable_json(to_json(case_from_json(json)), case_from_json);
    });
  });
}

bool notation(std::string_view text) {
  return accepts([&] {
    require_stable(to_notation(parse_notation(text)),
                   [](const std::string& line) { return to_notation(parse_notation(line)); });
  });
}

bool answers(std::string_view text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  return accepts([&] {
    const Case test = case_from_json(parse_json(text.substr(0, end)));
    const Answer answer = answer_from_json(parse_json(text.substr(end)), test);
    dump_json(to_json(answer));
    const Truth truth = truth_of(test);
    if (!truth.unsupported) judge(test, truth, answer, Claims{});
  });
}

bool greetings(std::string_view text) {
  return accepts(
      [&] { require_stable_json(to_json(claims_from_json(parse_json(text))), claims_from_json); });
}

bool lists(std::string_view text) {
  static const Case test = parse_notation(
      "x = (2,3):(1,2)+1; y = x.reshape([6]); y.fill_(7); x.select(5, 0); x.to(dtype=int8); "
      "n = nested_tensor_from_jagged(x, [0,0,2]); n.to_padded_tensor(0); n.unbind()");
  static const Truth truth = truth_of(test);
  // An include could name any file of the machine.
  if (text.find("include") != std::string_view::npos) return false;
  const auto file =
      std::filesystem::temp_directory_path() / fmt::format("stridewise-list-{}.toml", getpid());
  write_file(file, text);
  const bool accepted = accepts([&] {
    ExpectedFailures list;
    list.load(file);
    for (const ExpectedFailure& entry : list.entries) {
      entry.applies_to("2.16.0+cpu");
      for (std::size_t step = 0; step < test.steps.size(); ++step) {
        for (const Condition& holds : entry.conditions) {
          holds({test, truth, step, &truth.steps[step].entry});
        }
      }
    }
  });
  std::filesystem::remove(file);
  return accepted;
}

}  // namespace stridewise::fuzz::readers
