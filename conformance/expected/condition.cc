#include "conformance/expected/condition.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>
#include <compare>

#include "conformance/expected/facts.h"
#include "conformance/wire/json.h"

namespace stridewise::conformance {
namespace {

using Ops = std::vector<const Op*>;

std::string trimmed(std::string_view text) { return boost::trim_copy(std::string(text)); }

std::optional<std::string> after_prefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? std::optional(trimmed(text.substr(prefix.size())))
                                  : std::nullopt;
}

Atom parse_atom(const std::string& text, const Ops& ops) {
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error == std::errc() && end == text.data() + text.size()) return whole;
  char* rest = nullptr;
  const double real = std::strtod(text.c_str(), &rest);
  if (!text.empty() && *rest == '\0') return real;
  if (is_known_word(text)) return text;
  throw Malformed(fmt::format("unknown fact or value \"{}\": {}", text, fact_names(ops)));
}

Fact parse_fact(const std::string& text, const Ops& ops) {
  if (Fact fact = find_fact(text, ops)) return fact;
  throw Malformed(fmt::format("unknown fact \"{}\": {}", text, fact_names(ops)));
}

Fact parse_value(const std::string& text, const Ops& ops) {
  if (Fact fact = find_fact(text, ops)) return fact;
  FactValue value{.is_list = text.starts_with('[') && text.ends_with(']')};
  const std::string items = value.is_list ? trimmed(text.substr(1, text.size() - 2)) : text;
  for (std::size_t start = 0; start < items.size() || (start == 0 && !value.is_list);) {
    const std::size_t end =
        value.is_list ? std::min(items.find(',', start), items.size()) : items.size();
    value.atoms.push_back(parse_atom(trimmed(items.substr(start, end - start)), ops));
    start = end + 1;
  }
  return [value](const Situation&) { return value; };
}

std::partial_ordering order(const Atom& left, const Atom& right) {
  const auto compare = []<class L, class R>(const L& a, const R& b) -> std::partial_ordering {
    if constexpr (std::is_same_v<L, std::string> && std::is_same_v<R, std::string>) {
      return a == b ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
    } else if constexpr (std::is_same_v<L, std::string> || std::is_same_v<R, std::string>) {
      return std::partial_ordering::unordered;
    } else if constexpr (std::is_same_v<L, int64_t> && std::is_same_v<R, int64_t>) {
      return a <=> b;
    } else {
      const auto x = static_cast<double>(a);
      const auto y = static_cast<double>(b);
      return std::isnan(x) && std::isnan(y) ? std::partial_ordering::equivalent : x <=> y;
    }
  };
  return std::visit(compare, left, right);
}

struct Comparison {
  std::string_view sign;
  bool (*accepts)(std::partial_ordering);
};

// A sign stands before any that it begins with.
constexpr auto kComparisons = std::to_array<Comparison>({
    {"==", [](std::partial_ordering o) { return std::is_eq(o); }},
    {"!=", [](std::partial_ordering o) { return !std::is_eq(o); }},
    {"<=", [](std::partial_ordering o) { return std::is_lteq(o); }},
    {">=", [](std::partial_ordering o) { return std::is_gteq(o); }},
    {"<", [](std::partial_ordering o) { return std::is_lt(o); }},
    {">", [](std::partial_ordering o) { return std::is_gt(o); }},
    {" in ", [](std::partial_ordering o) { return std::is_eq(o); }},
    {" contains ", [](std::partial_ordering o) { return std::is_eq(o); }},
});

// Two lists are equal as wholes. One value differs from a list if it is not in it. Otherwise a list
// stands for any of its items.
bool holds(const FactValue& left, const Comparison& comparison, const FactValue& right) {
  const auto same = [](const Atom& a, const Atom& b) { return std::is_eq(order(a, b)); };
  if (left.is_list && right.is_list && (comparison.sign == "==" || comparison.sign == "!=")) {
    return std::ranges::equal(left.atoms, right.atoms, same) == (comparison.sign == "==");
  }
  if (right.is_list && comparison.sign == "!=") {
    return std::ranges::none_of(right.atoms, [&](const Atom& b) { return same(left.atoms[0], b); });
  }
  if (left.is_list && left.atoms.empty()) return comparison.sign == "!=";
  return std::ranges::any_of(left.atoms, [&](const Atom& a) {
    return std::ranges::any_of(right.atoms,
                               [&](const Atom& b) { return comparison.accepts(order(a, b)); });
  });
}

Condition parse_comparison(const std::string& text, const Ops& ops) {
  for (const Comparison& comparison : kComparisons) {
    const std::size_t at = text.find(comparison.sign);
    if (at == std::string::npos) continue;
    Fact left = parse_fact(trimmed(text.substr(0, at)), ops);
    Fact right = parse_value(trimmed(text.substr(at + comparison.sign.size())), ops);
    return [left, right, &comparison](const Situation& situation) {
      const auto a = left(situation);
      const auto b = right(situation);
      return a && b && holds(*a, comparison, *b);
    };
  }
  return parse_comparison(text + " == true", ops);
}

const Rule& rule_named(const std::string& id) {
  const Rule* rule = find_rule(id);
  if (rule == nullptr) throw Malformed(fmt::format("unknown rule \"{}\"", id));
  return *rule;
}

template <class Predicate>
Condition in_earlier_step(Predicate predicate) {
  return [predicate](const Situation& situation) {
    for (std::size_t i = 0; i < situation.step; ++i) {
      if (predicate(situation.test.steps[i], situation.truth.steps[i])) return true;
    }
    return false;
  };
}

template <class Predicate>
Condition of_error(const Predicate& predicate, bool wanted) {
  return [predicate, wanted](const Situation& situation) {
    const auto* error = std::get_if<ErrorEntry>(situation.actual);
    return situation.actual == nullptr || (error != nullptr && predicate(*error)) == wanted;
  };
}

Condition parse(const std::string& text, const Ops& ops, bool wanted) {
  // The rest of the line is the text, whatever words are in it.
  if (const auto part = after_prefix(text, "message contains ")) {
    return of_error(
        [part](const ErrorEntry& e) { return e.message.find(*part) != std::string::npos; }, wanted);
  }
  const std::size_t either = text.find(" or ");
  if (either != std::string::npos && !text.starts_with("not message contains ")) {
    return [first = parse(trimmed(text.substr(0, either)), ops, true),
            second = parse(trimmed(text.substr(either + 4)), ops, true)](const Situation& at) {
      return first(at) || second(at);
    };
  }
  if (const auto rest = after_prefix(text, "not ")) return parse(*rest, ops, !wanted);
  if (const auto type = after_prefix(text, "error == ")) {
    return of_error([type](const ErrorEntry& error) { return error.type == *type; }, wanted);
  }
  Condition condition;
  if (const auto id = after_prefix(text, "fired ")) {
    condition = [rule = &rule_named(*id)](const Situation& situation) {
      return situation.truth.steps[situation.step].fired(*rule);
    };
  } else if (const auto name = after_prefix(text, "after ")) {
    const Op* op = find_op(*name);
    condition = in_earlier_step([op, rule = op != nullptr ? nullptr : &rule_named(*name)](
                                    const Step& step, const StepTruth& truth) {
      return op != nullptr ? step.op == op : truth.fired(*rule);
    });
  } else {
    condition = parse_comparison(text, ops);
  }
  return [condition, wanted](const Situation& situation) { return condition(situation) == wanted; };
}

}  // namespace

Condition parse_condition(std::string_view text, const Ops& ops) {
  constexpr std::size_t kLongest = 1000;
  if (text.size() > kLongest) {
    throw Malformed(fmt::format("a condition has at most {} characters", kLongest));
  }
  return parse(trimmed(text), ops, /*wanted=*/true);
}

}  // namespace stridewise::conformance
