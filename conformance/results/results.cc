#include "conformance/results/results.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "conformance/files.h"
#include "conformance/results/tally.h"
#include "conformance/run/selection.h"
#include "conformance/wire/json_file.h"

namespace stridewise::conformance {
namespace {

int64_t suite_cases_of(const std::string& op) {
  static const std::map<std::string_view, int64_t> counts = [] {
    std::map<std::string_view, int64_t> by_op;
    suite_source()([&](Case&& test) { ++by_op[test.steps[step_under_test(test)].op->name]; });
    return by_op;
  }();
  return counts.at(op);
}

// Whether an op that has only declined cases must have met some that it supported `before`. A small
// part of the suite may hold only those that were always declined.
bool must_have_met(const Json& results, const std::string& op, int64_t before) {
  constexpr double kFalseAlarms = 1e-9;
  const Json& run = results.at("run");
  if (run.at("filtered") == true || !run.at("early_end").is_null()) return false;
  if (is_whole_suite(results)) return true;
  const Json& score = results.at("ops").at(op);
  const auto taken = static_cast<double>(cases_in(score));
  const auto all = static_cast<double>(suite_cases_of(op));
  const double share = std::min(1.0, static_cast<double>(before) / all);
  // Cases that are not sent count as supported, then as now.
  if (score.at("supported").get<double>() >= share * taken / 2) return false;
  return taken >= all || std::pow(1 - share, taken) < kFalseAlarms;
}

}  // namespace

Standing standing_of(const Json& results) {
  const Json& counts = results.at("counts");
  const auto count = [&](Verdict verdict) { return counts.at(name_of(verdict)).get<int64_t>(); };
  const int64_t failures =
      count(Verdict::Wrong) + count(Verdict::Crashed) + count(Verdict::TimedOut);
  if (failures > 0 || !results.at("dropped").empty()) return Standing::Failed;
  if (count(Verdict::Passed) + count(Verdict::Expected) == 0) return Standing::Inconclusive;
  if (count(Verdict::AdapterError) > 0) return Standing::Failed;
  return results.at("run").at("aborted") == true ? Standing::Inconclusive : Standing::Clean;
}

bool is_whole_suite(const Json& results) {
  const Json& run = results.at("run");
  return run.at("selection").get<std::string>().empty() && run.at("shard").is_null() &&
         run.at("early_end").is_null();
}

int64_t cases_in(const Json& score) {
  int64_t cases = 0;
  for (const Verdict verdict : enum_values<Verdict>()) {
    cases += score.at("counts").at(name_of(verdict)).get<int64_t>();
  }
  return cases;
}

bool has_support(const Json& score) {
  const Json& counts = score.at("counts");
  return std::ranges::any_of(enum_values<Verdict>(), [&](Verdict verdict) {
    return verdict != Verdict::Unsupported && verdict != Verdict::NotJudged &&
           counts.at(name_of(verdict)) != 0;
  });
}

void find_dropped_ops(Json& results) {
  Json dropped = Json::array();
  const Json& baseline = results.at("baseline");
  const Json& claimed = results.at("claims").at("ops");
  if (!baseline.is_null()) {
    const bool comparable = is_whole_suite(results) && baseline.at("suite") == results.at("suite");
    for (const auto& [op, before] : baseline.at("passed").items()) {
      const Json* score = optional_field(results.at("ops"), op);
      const int64_t now = score == nullptr ? 0 : score->at("supported").get<int64_t>();
      if (std::find(claimed.begin(), claimed.end(), op) == claimed.end() ||
          (score != nullptr && score->at("counts").at("unsupported") != 0 && !has_support(*score) &&
           must_have_met(results, op, before.get<int64_t>())) ||
          (comparable && now < before.get<int64_t>())) {
        dropped.push_back({{"op", op}, {"before", before}, {"now", now}});
      }
    }
  }
  results["dropped"] = std::move(dropped);
}

void save_results(const std::filesystem::path& path, const Json& results) {
  write_file(path, dump_json(results) + '\n');
}

Json load_results(const std::string& path) {
  std::optional<Json> results;
  for_each_object(path, [&](const Json& json) {
    if (results || !json.contains("counts")) throw Malformed("this is not a file of results");
    if (as_int(field(json, "format"), "format") != kResultsFormat) {
      throw Malformed(
          fmt::format("this version of stridewise reads only format {}", kResultsFormat));
    }
    for (const char* key : {"implementation", "claims", "run", "counts", "ops", "unjudged"}) {
      as_object(field(json, key), key);
    }
    for (const char* key : {"findings", "excused", "stale", "dropped"}) {
      as_array(field(json, key), key);
    }
    results = json;
  });
  if (!results) throw Malformed(path + ": the file is empty");
  return *results;
}

}  // namespace stridewise::conformance
