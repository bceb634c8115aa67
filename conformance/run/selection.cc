#include "conformance/run/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>

#include "conformance/judge/fit.h"
#include "conformance/rng.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/json_file.h"

namespace stridewise::conformance {
namespace {

// An op with a rule's outcome in it.
using Goal = std::tuple<std::size_t, std::string_view, Firing::Outcome>;

std::vector<Goal> goals_of(const Case& test) {
  std::vector<Goal> goals;
  const auto firings = firings_of(test);
  for (std::size_t i = 0; i < firings.size(); ++i) {
    for (const Firing& firing : firings[i]) {
      goals.emplace_back(test.steps[i].op->index, firing.rule->id, firing.outcome);
    }
  }
  return goals;
}

// Each `purpose` draws apart from the others.
std::uint64_t lot_of(const Case& test, std::uint64_t purpose) {
  std::uint64_t lot = purpose;
  for (const char c : test.id) lot = (lot ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  return mix(lot);
}

std::uint64_t shape_of(const Case& test) {
  std::uint64_t hash = 0;
  for (const Input& input : test.inputs) {
    hash = mix(hash, static_cast<std::uint64_t>(input.dtype));
    for (const int64_t size : input.layout.sizes) hash = mix(hash, size + 16);
  }
  return hash;
}

bool is_claimed(Case test, const Claims& claims) { return !fit_to_claims(test, claims); }

template <class T>
bool has(const std::vector<T>& items, T item) {
  return std::ranges::count(items, item) > 0;
}

}  // namespace

CaseSource suite_source(Depth depth) {
  return [depth](const CaseVisitor& visit) { for_each_case(depth, visit); };
}

CaseSource file_source(const std::string& path) {
  return [path](const CaseVisitor& visit) {
    int64_t number = 0;
    for_each_object(path, [&](const Json& json) {
      Case test = case_from_json(json);
      ++number;
      if (test.id.empty()) test.id = fmt::format("case-{:06}", number);
      visit(std::move(test));
    });
  };
}

Filter::Terms::Terms(const std::vector<std::string>& terms) {
  for (const std::string& term : terms) {
    const std::string sort = term.substr(0, term.find('='));
    if (sort == term || (sort != "op" && sort != "rule" && sort != "dtype")) {
      prefixes.push_back(term);
      continue;
    }
    for (std::size_t start = sort.size() + 1; start <= term.size();) {
      const std::string name = term.substr(start, term.find(',', start) - start);
      start += name.size() + 1;
      if (sort == "op" && find_op(name) != nullptr) {
        ops.push_back(find_op(name));
      } else if (sort == "rule" && find_rule(name) != nullptr) {
        rules.push_back(find_rule(name));
      } else if (sort == "dtype" && enum_named<DType>(name)) {
        dtypes.push_back(*enum_named<DType>(name));
      } else {
        throw std::invalid_argument(fmt::format("there is no {} named \"{}\"", sort, name));
      }
    }
  }
}

bool Filter::Terms::by_id(const Case& test) const {
  return std::ranges::any_of(prefixes, [&](const auto& p) { return test.id.starts_with(p); });
}

bool Filter::Terms::by_op(const Case& test) const {
  return std::ranges::any_of(test.steps, [&](const Step& step) {
    return has(ops, step.op) && (!looks_again(step) || test.steps.size() == 1);
  });
}

bool Filter::Terms::by_dtype(const Case& test) const {
  const auto asks_for_one = [&](const Step& step) {
    const auto* dtype = step.get<DType>("dtype");
    return dtype != nullptr && has(dtypes, *dtype);
  };
  return !dtypes.empty() &&
         (std::ranges::any_of(test.inputs,
                              [&](const Input& in) { return has(dtypes, in.dtype); }) ||
          std::ranges::any_of(test.steps, asks_for_one));
}

bool Filter::Terms::by_rule(const Case& test) const {
  return !rules.empty() && std::ranges::any_of(goals_of(test), [&](const Goal& goal) {
    return has(rules, find_rule(std::get<std::string_view>(goal)));
  });
}

Filter::Filter(const std::vector<std::string>& only, const std::vector<std::string>& skip)
    : only_(only), skip_(skip) {}

bool Filter::takes(const Case& test) const {
  // Rules come last, because only the reference can tell which fire.
  return (only_.prefixes.empty() || only_.by_id(test)) && !skip_.by_id(test) &&
         (only_.ops.empty() || only_.by_op(test)) && !skip_.by_op(test) &&
         (only_.dtypes.empty() || only_.by_dtype(test)) && !skip_.by_dtype(test) &&
         (only_.rules.empty() || only_.by_rule(test)) && !skip_.by_rule(test);
}

Shard Shard::parse(std::string_view text) {
  const auto number = [](std::string_view digits) {
    int64_t value = 0;
    const char* end = digits.data() + digits.size();
    return std::from_chars(end - digits.size(), end, value).ptr == end ? value : 0;
  };
  const std::size_t slash = text.find('/');
  const Shard shard{number(text.substr(0, slash)),
                    slash == std::string_view::npos ? 0 : number(text.substr(slash + 1))};
  if (shard.index < 1 || shard.index > shard.count) {
    throw std::invalid_argument(
        fmt::format("a shard is I/N with I from 1 to N, such as 2/4, not \"{}\"", text));
  }
  return shard;
}

bool Shard::takes(const Case& test) const {
  return count == 1 || static_cast<int64_t>(lot_of(test, 1) % count) == index - 1;
}

CaseSource filtered(CaseSource source, std::function<bool(const Case&)> takes) {
  return [source = std::move(source), takes = std::move(takes)](const CaseVisitor& visit) {
    source([&](Case&& test) {
      if (takes(test)) visit(std::move(test));
    });
  };
}

int64_t count_cases(const CaseSource& source) {
  int64_t count = 0;
  source([&](Case&& /*test*/) { ++count; });
  return count;
}

CaseSource quick_sample(CaseSource source, Claims claims, int64_t size) {
  return [source = std::move(source), claims = std::move(claims), size](const CaseVisitor& visit) {
    int64_t claimed = 0;
    source([&](Case&& test) { claimed += is_claimed(std::move(test), claims) ? 1 : 0; });
    // The rules take about a fifth of the sample, and lots are drawn for the rest.
    const int64_t drawn = claimed <= size ? claimed : size * 4 / 5;
    std::set<Goal> reached;
    source([&](Case&& test) {
      bool wanted = claimed == 0 || static_cast<int64_t>(lot_of(test, 2) % claimed) < drawn;
      if (is_claimed(test, claims)) {
        for (const Goal& goal : goals_of(test)) wanted |= reached.insert(goal).second;
      }
      if (wanted) visit(std::move(test));
    });
  };
}

CaseSource most_telling_first(CaseSource source, Claims claims) {
  CaseSource claimed = filtered(std::move(source), [claims = std::move(claims)](const Case& test) {
    return is_claimed(test, claims);
  });
  return [claimed = std::move(claimed)](const CaseVisitor& visit) {
    std::unordered_map<std::uint64_t, int64_t> uses;
    claimed([&](Case&& test) { ++uses[shape_of(test)]; });

    std::map<Goal, std::pair<int64_t, std::shared_ptr<const Case>>> best;
    claimed([&](Case&& test) {
      const int64_t use = uses[shape_of(test)];
      const auto shared = std::make_shared<const Case>(std::move(test));
      for (const Goal& goal : goals_of(*shared)) {
        if (auto& held = best[goal]; use > held.first) held = {use, shared};
      }
    });
    // Each rule once, and only then in each op that uses it.
    std::set<std::string> sent;
    std::set<Goal> reached;
    for (const bool in_each_op : {false, true}) {
      const auto as_counted = [&](Goal goal) {
        if (!in_each_op) std::get<std::size_t>(goal) = SIZE_MAX;
        return goal;
      };
      for (const auto& [goal, held] : best) {
        if (reached.contains(as_counted(goal))) continue;
        for (const Goal& met : goals_of(*held.second)) reached.insert({met, as_counted(met)});
        if (sent.insert(held.second->id).second) visit(Case(*held.second));
      }
    }

    // Each round takes four times as many shapes, and four times as many of their cases.
    constexpr int kLastRound = 4;
    std::vector<int64_t> ranked;
    for (const auto& [shape, use] : uses) ranked.push_back(use);
    std::ranges::sort(ranked, std::greater());
    const auto round_of = [&](const Case& test) {
      const int64_t use = uses[shape_of(test)];
      for (int round = 0; round < kLastRound; ++round) {
        const std::size_t width = std::size_t{1} << (2 * round);
        if (use >= ranked[std::min(8 * width, ranked.size()) - 1] && lot_of(test, 3) % 64 < width) {
          return round;
        }
      }
      return kLastRound;
    };
    for (int round = 0; round <= kLastRound; ++round) {
      claimed([&](Case&& test) {
        if (round_of(test) == round && !sent.contains(test.id)) visit(std::move(test));
      });
    }
  };
}

}  // namespace stridewise::conformance
