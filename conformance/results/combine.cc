#include "conformance/results/combine.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "conformance/results/render.h"
#include "conformance/results/results.h"
#include "conformance/run/selection.h"
#include "conformance/suite/history.h"
#include "conformance/text.h"

namespace stridewise::conformance {
namespace {

// Adds two trees of counts.
void add_counts(Json& sum, const Json& more) {
  if (sum.is_null()) {
    sum = more;
  } else if (more.is_object()) {
    for (const auto& [key, value] : more.items()) add_counts(sum[key], value);
  } else {
    sum = as_int(sum, "a count") + as_int(more, "a count");
  }
}

using GroupKey = std::tuple<bool, std::string, std::string, std::string>;

GroupKey finding_key(const Json& group) {
  const auto text = [&](const char* key) { return dump_json(group.at(key)); };
  return {group.value("new", false), text("rule"), text("op"), text("kind")};
}

GroupKey entry_key(const Json& group) { return {false, group.at("name"), "", ""}; }

Json merged_groups(const std::vector<Json>& shards, const char* list,
                   GroupKey (*key_of)(const Json&)) {
  const auto rank = [](const Json& group) {
    return group.contains("case") ? Json{group.at("size"), group.at("case").at("id")} : Json();
  };
  std::map<GroupKey, Json> groups;
  for (const Json& shard : shards) {
    for (const Json& group : shard.at(list)) {
      Json& kept = groups[key_of(group)];
      Json count = kept.is_null() ? Json() : kept.at("count");
      add_counts(count, group.at("count"));
      Json ops = kept.contains("ops") ? kept.at("ops") : Json();
      if (kept.is_null() || rank(group) < rank(kept)) kept = group;
      if (group.contains("ops")) {
        add_counts(ops, group.at("ops"));
        kept["ops"] = std::move(ops);
      }
      kept["count"] = count;
      if (kept.contains("text")) kept["text"] = finding_text(kept);
    }
  }
  Json merged = Json::array();
  for (auto& [key, group] : groups) merged.push_back(std::move(group));
  return merged;
}

// Returns the number of shards that the run was cut into.
int64_t check_one_run(const std::vector<Json>& shards, bool partial) {
  std::set<int64_t> seen;
  int64_t count = 0;
  for (const Json& shard : shards) {
    for (const char* place : {"/suite", "/implementation", "/claims", "/run/selection"}) {
      const Json::json_pointer pointer(place);
      if (shard.at(pointer) == shards.front().at(pointer)) continue;
      throw std::invalid_argument(fmt::format("these are not shards of one run: {} is {} and {}",
                                              pointer.back(), excerpt(shards.front().at(pointer)),
                                              excerpt(shard.at(pointer))));
    }
    const Json* name = optional_field(shard.at("run"), "shard");
    const Shard part = name == nullptr ? Shard{} : Shard::parse(as_string(*name, "shard"));
    if (count != 0 && part.count != count) {
      throw std::invalid_argument(
          fmt::format("one run was cut into {} shards, and another into {}", count, part.count));
    }
    count = part.count;
    if (!seen.insert(part.index).second) {
      throw std::invalid_argument(fmt::format("shard {}/{} is given twice", part.index, count));
    }
  }
  for (int64_t index = 1; index <= count && !partial; ++index) {
    if (!seen.contains(index)) {
      throw std::invalid_argument(
          fmt::format("shard {}/{} is missing; --partial merges the others", index, count));
    }
  }
  return count;
}

// Every group of failures by its title, so that listing one does not look like fixing it.
std::map<std::string, Json> failures_of(const Json& results) {
  std::map<std::string, Json> failures;
  for (const char* list : {"findings", "excused"}) {
    for (const Json& group : results.at(list)) {
      Json& kept = failures[finding_title(group)];
      if (kept.is_null()) {
        kept = group;
      } else {
        add_counts(kept["count"], group.at("count"));
      }
    }
  }
  return failures;
}

// An entry may excuse several rules and ops, and its group shows only one.
int64_t failing_cases(const Json& results, const std::string& op) {
  const Json* score = optional_field(results.at("ops"), op);
  int64_t count = 0;
  for (const char* verdict : {"wrong", "crashed", "timed_out", "adapter_error", "expected"}) {
    count += score == nullptr ? 0 : score->at("counts").at(verdict).get<int64_t>();
  }
  return count;
}

int64_t supported_cases(const Json& results, const std::string& op) {
  const Json* score = optional_field(results.at("ops"), op);
  return score == nullptr ? 0 : score->at("supported").get<int64_t>();
}

}  // namespace

Json merge_results(const std::vector<Json>& shards, bool partial) {
  const int64_t count = check_one_run(shards, partial);
  Json merged = shards.front();
  Json& run = merged["run"];
  run["shard"] = nullptr;
  for (const Json& shard : std::span(shards).subspan(1)) {
    const Json& its_run = shard.at("run");
    run["seconds"] = std::max(run["seconds"], its_run.at("seconds"));
    if (run["early_end"].is_null()) run["early_end"] = its_run.at("early_end");
    if (its_run.at("aborted") == true) run["aborted"] = true;
  }
  if (const int64_t missing = count - std::ssize(shards); missing > 0) {
    run["early_end"] = fmt::format("it lacks {} of its {} shards", missing, count);
    run["aborted"] = true;
  }
  for (const char* counts : {"counts", "core", "extensions", "ops", "unjudged"}) {
    Json sum;
    for (const Json& shard : shards) add_counts(sum, shard.at(counts));
    merged[counts] = std::move(sum);
  }
  merged["findings"] = merged_groups(shards, "findings", finding_key);
  merged["excused"] = merged_groups(shards, "excused", entry_key);
  merged["stale"] = Json::array();
  for (const Json& entry : merged_groups(shards, "stale", entry_key)) {
    const auto is_it = [&](const Json& other) { return other.at("name") == entry.at("name"); };
    const Json& excused = merged.at("excused");
    if (std::none_of(excused.begin(), excused.end(), is_it)) merged["stale"].push_back(entry);
  }
  find_dropped_ops(merged);
  return merged;
}

Changes diff_results(const Json& before, const Json& after) {
  const auto same = [&](const char* key) {
    return before.at("run").at(key) == after.at("run").at(key);
  };
  const auto finished = [](const Json& results) {
    return results.at("run").at("early_end").is_null();
  };
  const bool same_aspects = before.at("claims").at("aspects") == after.at("claims").at("aspects");
  // A seed does not say how many programs the fuzzer took.
  const bool as_many =
      before.at("run").at("of_the_suite") == true || cases_in(after) >= cases_in(before);
  const bool same_choice = same("selection") && same("shard") && as_many;
  const bool same_cases =
      before.at("suite") == after.at("suite") && same_choice && finished(before) && finished(after);
  // Otherwise a failure may be gone only because its case was not reached.
  const bool ran_again =
      same_aspects && ((same_choice && finished(after)) ||
                       (is_whole_suite(after) && before.at("run").at("of_the_suite") == true));
  const std::map<std::string, Json> earlier = failures_of(before);
  const std::map<std::string, Json> later = failures_of(after);
  const auto op_got = [&](const Json& group, auto compare) {
    const std::string op = group.at("op").is_null() ? "" : group.at("op").get<std::string>();
    return compare(failing_cases(after, op), failing_cases(before, op));
  };
  // Where a list stands between two groups, only the op's count tells whether they are one.
  const auto may_be_listed = [](const Json& results) { return !results.at("excused").empty(); };

  std::string regressions;
  std::string in_new_cases;
  std::string fixed;
  const bool lists_blur = same_cases && (may_be_listed(before) || may_be_listed(after));
  for (const auto& [title, group] : later) {
    if (earlier.contains(title) || (lists_blur && op_got(group, std::equal_to()))) continue;
    const std::string& id = as_string(group.at("case").at("id"), "id");
    const bool is_new = first_suite_with(id) > as_int(before.at("suite"), "suite");
    (is_new ? in_new_cases : regressions) += finding_text(group) + '\n';
  }
  for (const auto& [title, group] : earlier) {
    if (later.contains(title) || (lists_blur && op_got(group, std::equal_to()))) continue;
    fixed += fmt::format("  {}\n", title);
  }

  bool worse = !regressions.empty();
  std::string counts;
  for (const Op* known : all_ops()) {
    const std::string op(known->name);
    for (const auto& [noun, count] :
         {std::pair("failing", &failing_cases), std::pair("supported", &supported_cases)}) {
      const int64_t was = count(before, op);
      const int64_t is = count(after, op);
      if (!same_cases || was == is) continue;
      worse |= count == &failing_cases ? is > was : is < was;
      counts +=
          fmt::format("  {}: {} {} cases, from {}\n", op, with_commas(is), noun, with_commas(was));
    }
    const auto claims = [&](const Json& results) {
      const Json& ops = results.at("claims").at("ops");
      return std::find(ops.begin(), ops.end(), op) != ops.end();
    };
    if (claims(before) && !claims(after)) {
      worse = true;
      counts += fmt::format("  {}: no longer claimed\n", op);
    }
  }

  Changes changes;
  const auto section = [&](std::string_view heading, const std::string& body) {
    if (!body.empty())
      changes.text += fmt::format("{}:\n{}{}", heading, body, body.ends_with("\n\n") ? "" : "\n");
  };
  section("Regressions", regressions);
  section("Failures in cases that are new to the suite", in_new_cases);
  if (ran_again) section("No longer failing", fixed);
  section("By op", counts);
  if (!same_cases) changes.text += "The runs took different cases, so counts are not compared.\n";
  if (worse) {
    changes.standing = Standing::Failed;
    changes.text += "WORSE\n";
  } else if (!finished(after) || standing_of(after) == Standing::Inconclusive) {
    changes.standing = Standing::Inconclusive;
    changes.text += "NO VERDICT: the later run did not finish, or compared nothing\n";
  } else {
    changes.text += changes.text.empty() ? "No change\n" : "No regression\n";
  }
  changes.text = without_controls(changes.text);
  return changes;
}

}  // namespace stridewise::conformance
