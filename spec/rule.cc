#include "spec/rule.h"

#include <algorithm>

namespace stridewise {
namespace {

std::vector<const Rule*>& registry() {
  static std::vector<const Rule*> rules;
  return rules;
}

auto position_of(std::string_view id) {
  return std::ranges::lower_bound(registry(), id, {}, [](const Rule* rule) { return rule->id; });
}

}  // namespace

Rule::Rule(const RuleText& text) noexcept : RuleText(text) {
  registry().insert(position_of(id), this);
}

const std::vector<const Rule*>& all_rules() { return registry(); }

const Rule* find_rule(std::string_view id) {
  const auto found = position_of(id);
  return found != registry().end() && (*found)->id == id ? *found : nullptr;
}

void Trace::record(const Rule& rule, Firing::Outcome outcome, std::string note) {
  std::erase_if(firings_, [&](const Firing& earlier) {
    return earlier.rule == &rule && earlier.outcome == outcome;
  });
  firings_.push_back({&rule, outcome, std::move(note)});
}

void detail::vrefuse(const Rule& rule, fmt::format_args arguments) {
  if (Trace* trace = Trace::active()) trace->record(rule, Firing::Outcome::Refused);
  throw Refusal(rule.error.type, fmt::vformat(rule.error.message, arguments));
}

}  // namespace stridewise
