#include "conformance/expected/update.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "conformance/expected/facts.h"
#include "conformance/files.h"
#include "conformance/notation.h"
#include "conformance/results/results.h"
#include "conformance/text.h"

namespace stridewise::conformance {
namespace {

// A fact narrows an entry if all the failing steps share one of few values, which is not the usual.
struct Narrowing {
  std::string_view fact;
  std::string_view usual;
  std::size_t most_values = 1;
};
constexpr std::array kNarrowings{
    Narrowing{"self.layout", "dense", 2}, Narrowing{"self.dtype", "", 4},
    Narrowing{"self.rank", ""},           Narrowing{"self.empty", "false"},
    Narrowing{"self.contiguous", "true"}, Narrowing{"self.holes", "false"}};
// Fewer cases may share a value by chance.
constexpr int64_t kCasesPerValue = 8;

// Empty if the step has no such thing.
std::string value_of(const Fact& fact, const Situation& situation) {
  const std::optional<FactValue> value = fact(situation);
  return value
             ? std::visit([](const auto& held) { return fmt::format("{}", held); }, value->atoms[0])
             : "";
}

// JSON's strings, and its lists of them, are TOML's too.
template <class Strings>
std::string toml_strings(const Strings& strings) {
  std::vector<std::string> items;
  for (const auto& text : strings) items.push_back(dump_json(text));
  return items.size() == 1 ? items[0] : fmt::format("[{}]", fmt::join(items, ", "));
}

// The text of a list, from which whole keys and tables can be cut.
class Draft {
 public:
  explicit Draft(const std::string& text) {
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
      if (line.ends_with('\r')) line.pop_back();
      lines_.emplace_back(line);
    }
  }

  // With the comment above it, and the blank line above that.
  void cut(const toml::node& node) {
    std::size_t first = node.source().begin.line - 1;
    std::size_t end = node.source().end.line;
    if (const toml::table* table = node.as_table()) {
      for (const auto& [key, value] : *table)
        end = std::max<std::size_t>(end, value.source().end.line);
      while (first > 0 && lines_[first - 1].value_or("").starts_with('#')) --first;
      if (first > 0 && lines_[first - 1] == "") --first;
    }
    while (first < std::min(end, lines_.size())) lines_[first++].reset();
  }

  void add_after(const toml::node& node, const std::string& line) {
    *lines_[node.source().end.line - 1] += '\n' + line;
  }

  std::string text() const {
    std::string text;
    for (const auto& line : lines_) text += line ? *line + '\n' : "";
    return text;
  }

 private:
  std::vector<std::optional<std::string>> lines_;
};

// A part of the suite gives only a lower bound, so it lowers no count but that of a dropped op.
std::map<std::string, int64_t, std::less<>> passed_counts(const ExpectedFailures& expected,
                                                          const Json& results) {
  auto passed = expected.passed;
  if (is_whole_suite(results)) passed.clear();
  for (const Json& dropped : results.at("dropped"))
    passed.erase(dropped.at("op").get<std::string>());
  for (const auto& [op, score] : results.at("ops").items()) {
    if (has_support(score)) passed[op] = std::max(passed[op], score.at("supported").get<int64_t>());
  }
  return passed;
}

}  // namespace

ListUpdate::ListUpdate(std::filesystem::path file, const ExpectedFailures& expected)
    : file_(std::move(file)), expected_(expected) {}

void ListUpdate::add(const Outcome& outcome) {
  if (!is_finding(outcome.verdict)) return;
  if (outcome.judgement.faults.empty()) ++unlistable_;
  // Once the first fault is listed, those behind it come to light.
  for (const Fault& fault : outcome.judgement.faults) {
    if (fault.op == nullptr || fault.kind == FaultKind::AdapterError) {
      ++unlistable_;
      continue;
    }
    if (expected_.excuse_for(fault, outcome.test, outcome.truth, outcome.answer) != nullptr)
      continue;
    Group& group = groups_[{fault.rule != nullptr ? fault.rule->id : fault.op->name, fault.kind}];
    group.ops.insert(fault.op->name);
    for (const Narrowing& narrowing : kNarrowings) {
      group.facts[narrowing.fact].insert(
          value_of(find_fact(narrowing.fact, {}), {outcome.test, outcome.truth, fault.step}));
    }
    std::string example = fmt::format("{}: {}", abridged(to_notation(outcome.test), 200),
                                      abridged(fault.detail, 200));
    if (group.cases++ == 0 ||
        std::pair(example.size(), example) < std::pair(group.example.size(), group.example)) {
      group.example = std::move(example);
    }
  }
}

std::string ListUpdate::entry_text(const Key& key, const Group& group,
                                   std::set<std::string>& names) const {
  const auto& [subject, kind] = key;
  std::string name = fmt::format("{}-{}", subject, name_of(kind));
  for (int number = 2; !names.insert(name).second; ++number) {
    name = fmt::format("{}-{}-{}", subject, name_of(kind), number);
  }
  std::vector<std::string> when;
  for (const Narrowing& narrowing : kNarrowings) {
    const std::set<std::string>& values = group.facts.at(narrowing.fact);
    // Not every case that crashes is run, so those that were say little of the rest.
    if (!aspect_of(kind) || values.size() > narrowing.most_values || values.contains("") ||
        values.contains(std::string(narrowing.usual)) ||
        group.cases < kCasesPerValue * std::ssize(values)) {
      continue;
    }
    when.push_back(values.size() == 1
                       ? fmt::format("{} == {}", narrowing.fact, *values.begin())
                       : fmt::format("{} in [{}]", narrowing.fact, fmt::join(values, ", ")));
  }
  std::string text =
      fmt::format("\n# {}, such as {}\n[[failure]]\nname = \"{}\"\n", counted(group.cases, "case"),
                  without_controls(group.example), name);
  if (find_rule(subject) != nullptr) text += fmt::format("rule = \"{}\"\n", subject);
  text += fmt::format("op = {}\nkind = \"{}\"\n", toml_strings(group.ops), name_of(kind));
  if (!when.empty()) text += fmt::format("when = {}\n", toml_strings(when));
  return text + "cause = \"Not examined yet.\"\n";
}

std::string ListUpdate::write(const Json& results) const {
  std::string text = std::filesystem::exists(file_) ? read_file(file_) : "";
  const bool has_crlf = text.find("\r\n") != std::string::npos;
  if (toml::parse(text).empty()) {
    text += fmt::format("{}format = {}\n", text.empty() || text.ends_with('\n') ? "" : "\n",
                        kListFormat);
  }
  const toml::table list = toml::parse(text);
  Draft draft(text);

  std::set<std::string> names;
  for (const ExpectedFailure& entry : expected_.entries) names.insert(entry.name);
  // A finding ends its case, so an entry may be needed only behind one.
  const bool may_remove = is_whole_suite(results) && results.at("findings").empty();
  int64_t removed = 0;
  const toml::array none;
  for (const toml::node& entry : list.contains("failure") ? *list["failure"].as_array() : none) {
    const std::string name = entry.at_path("name").value_or("");
    names.insert(name);
    const Json& stale = results.at("stale");
    const auto is_it = [&](const Json& other) { return other.at("name") == name; };
    if (!may_remove || std::none_of(stale.begin(), stale.end(), is_it)) continue;
    draft.cut(entry);
    ++removed;
  }

  std::string ending;
  for (const auto& [key, group] : groups_) ending += entry_text(key, group, names);
  if (const toml::node* passed = list.get("passed")) draft.cut(*passed);
  const bool of_the_suite = results.at("run").at("of_the_suite") == true;
  const auto passed = of_the_suite ? passed_counts(expected_, results) : expected_.passed;
  if (!passed.empty()) {
    ending += "\n# The cases of each op that are supported. A run with fewer fails.\n[passed]\n";
    for (const auto& [op, count] : passed) ending += fmt::format("{} = {}\n", op, count);
  }
  if (of_the_suite && (is_whole_suite(results) || !list.contains("suite"))) {
    if (const toml::node* suite = list.get("suite")) draft.cut(*suite);
    draft.add_after(list.at("format"), fmt::format("suite = {}", dump_json(results.at("suite"))));
  }

  text.clear();
  for (const char c : draft.text() + ending)
    text += c == '\n' && has_crlf ? "\r\n" : std::string(1, c);
  try {
    static_cast<void>(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw std::runtime_error(
        fmt::format("{} is unchanged: write its tables as [[failure]] and [passed], so that it can "
                    "be added to ({})",
                    file_.string(), error.description()));
  }
  write_file(file_, text);
  return fmt::format("Updated {}: {} added, {} removed as stale, {} recorded as supported.",
                     file_.string(), groups_.size(), removed, counted(std::ssize(passed), "op"));
}

}  // namespace stridewise::conformance
