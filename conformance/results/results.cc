#include "conformance/results/results.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "conformance/files.h"
#include "conformance/results/tally.h"
#include "conformance/run/selection.h"
#include "conformance/wire/json_file.h"

namespace stridewise::conformance {
namespace {

// Whether a run must have met some of an op's `supported` cases. A small part of the suite may hold
// only those that were always declined.
bool must_have_met(const Json& run, int64_t supported) {
  constexpr int64_t kSureCases = 20;
  constexpr int64_t kQuickParts = 50;  // Lots draw about one case in this many.
  if (run.at("filtered") == true || !run.at("early_end").is_null()) return false;
  const Json& shard = run.at("shard");
  const int64_t shards = shard.is_null() ? 1 : Shard::parse(as_string(shard, "shard")).count;
  const bool quick = as_string(run.at("selection"), "selection").ends_with("--quick");
  if (shards == 1 && !quick) return true;
  return supported / shards / (quick ? kQuickParts : 1) >= kSureCases;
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
  const Json& run = results.at("run");
  const Json& claimed = results.at("claims").at("ops");
  if (!baseline.is_null()) {
    const bool comparable = is_whole_suite(results) && baseline.at("suite") == results.at("suite");
    for (const auto& [op, before] : baseline.at("passed").items()) {
      const Json* score = optional_field(results.at("ops"), op);
      const int64_t now = score == nullptr ? 0 : score->at("supported").get<int64_t>();
      if (std::find(claimed.begin(), claimed.end(), op) == claimed.end() ||
          (must_have_met(run, before.get<int64_t>()) && score != nullptr &&
           score->at("counts").at("unsupported") != 0 && !has_support(*score)) ||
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
