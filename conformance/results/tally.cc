#include "conformance/results/tally.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "conformance/expected/versions.h"
#include "conformance/notation.h"
#include "conformance/reproducer.h"
#include "conformance/results/render.h"
#include "conformance/results/results.h"
#include "conformance/suite/history.h"
#include "conformance/text.h"
#include "conformance/wire/answer_json.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/greeting.h"

namespace stridewise::conformance {
namespace {

enum Column : std::uint8_t { kPassed, kFailed, kExpected, kByDesign };
constexpr std::size_t kMostReasons = 200;

template <class Enum>
constexpr std::size_t index_of(Enum value) {
  return static_cast<std::size_t>(value);
}

// Steps, then elements, then dimensions. An empty tensor shows less than a small one.
std::array<int64_t, 3> size_of(const Case& test) {
  std::array<int64_t, 3> size{std::ssize(test.steps), 0, 0};
  for (const Input& input : test.inputs) {
    const int64_t elements = std::min<int64_t>(input.layout.numel(), INT32_MAX);
    size[1] += (elements == 0 ? 16 : elements) + std::min<int64_t>(input.storage, INT32_MAX);
    size[2] += input.layout.rank();
  }
  return size;
}

bool by_design(const Outcome& outcome) {
  return outcome.verdict == Verdict::Expected &&
         std::ranges::all_of(outcome.excuses, [](const auto& e) { return e.first->by_design; });
}

// By that step's answer alone. The verdict would not do: judging stops at wrong data, so fixing one
// op can turn a case `unsupported`.
bool supports(const Outcome& outcome, std::size_t step) {
  if (step >= outcome.answer.steps.size()) return outcome.verdict != Verdict::Unsupported;
  const Entry& entry = outcome.answer.steps[step];
  const StepTruth& truth = outcome.truth.steps[step];
  if (std::holds_alternative<ErrorEntry>(entry) && truth.is_extension()) {
    return truth.refusing_rule() != nullptr;
  }
  return !std::holds_alternative<UnsupportedEntry>(entry) &&
         !std::holds_alternative<SkippedEntry>(entry) &&
         !std::holds_alternative<SkippedEntry>(truth.entry);
}

Json storage_json(const std::vector<std::pair<std::string, Elements>>& storages,
                  const std::string& name) {
  for (const auto& [input, elements] : storages) {
    if (input == name) return {{"kind", "storage"}, {"name", name}, {"values", to_json(elements)}};
  }
  return nullptr;
}

Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json listing(const ExpectedFailure& entry) {
  return {{"name", entry.name},
          {"file", entry.file.string()},
          {"line", entry.line},
          {"cause", entry.cause},
          {"by_design", entry.by_design},
          {"when", entry.when},
          {"report", or_null(entry.report)},
          {"reproducer", or_null(entry.reproducer)}};
}

}  // namespace

void Tally::Score::add(const Outcome& outcome) {
  ++verdicts[index_of(outcome.verdict)];
  by_design += conformance::by_design(outcome) ? 1 : 0;
  not_sent += outcome.sent ? 0 : 1;
  if (outcome.verdict != Verdict::Passed && !outcome.fault) return;
  for (const Aspect aspect : enum_values<Aspect>()) {
    if (!outcome.judgement.compared.contains(aspect)) continue;
    Column column = kPassed;
    for (const Fault& fault : outcome.judgement.faults) {
      if (aspect_of(fault.kind) == aspect) column = kFailed;
    }
    for (const auto& [entry, fault] : outcome.excuses) {
      if (aspect_of(fault.kind) == aspect) column = entry->by_design ? kByDesign : kExpected;
    }
    if (is_finding(outcome.verdict) && aspect_of(outcome.fault->kind) == aspect) column = kFailed;
    ++aspects[index_of(aspect)][column];
  }
}

void Tally::Score::add(const Score& other) {
  std::ranges::transform(verdicts, other.verdicts, verdicts.begin(), std::plus());
  for (std::size_t i = 0; i < aspects.size(); ++i) {
    std::ranges::transform(aspects[i], other.aspects[i], aspects[i].begin(), std::plus());
  }
  by_design += other.by_design;
  not_sent += other.not_sent;
}

Json Tally::Score::json() const {
  Json json{{"counts", Json::object()},
            {"by_design", by_design},
            {"not_sent", not_sent},
            {"aspects", Json::object()}};
  for (const Verdict verdict : enum_values<Verdict>()) {
    json["counts"][name_of(verdict)] = verdicts[index_of(verdict)];
  }
  for (const Aspect aspect : enum_values<Aspect>()) {
    const AspectCounts& counts = aspects[index_of(aspect)];
    if (counts == AspectCounts{}) continue;
    json["aspects"][name_of(aspect)] = {{"passed", counts[kPassed]},
                                        {"failed", counts[kFailed]},
                                        {"expected", counts[kExpected]},
                                        {"by_design", counts[kByDesign]}};
  }
  return json;
}

// An op that gets no valid call right earns nothing by refusing the invalid ones too.
Tally::Score Tally::Calls::earned() const {
  Score refusals = invalid;
  const auto count = [&](Verdict verdict) { return valid.verdicts[index_of(verdict)]; };
  int64_t tried = -valid.not_sent - count(Verdict::NotJudged);
  for (const int64_t cases : valid.verdicts) tried += cases;
  if (tried > 0 && count(Verdict::Passed) == 0 &&
      valid.aspects[index_of(Aspect::Shape)][kPassed] == 0) {
    refusals.verdicts[index_of(Verdict::NotJudged)] +=
        std::exchange(refusals.verdicts[index_of(Verdict::Passed)], 0);
    for (AspectCounts& counts : refusals.aspects) counts[kPassed] = 0;
  }
  refusals.add(valid);
  return refusals;
}

void Tally::Group::add(const Outcome& outcome, const Fault& its_fault) {
  const auto rank = [](const Case& test) {
    return std::pair(size_of(test), std::string_view(test.id));
  };
  if (count++ > 0 && rank(smallest->test) <= rank(outcome.test)) return;
  smallest = std::make_shared<const Outcome>(outcome);
  fault = its_fault;
}

Json Tally::Group::json(const RunInfo& run) const {
  const Outcome& outcome = *smallest;
  const FindingKey key = key_of(fault);
  Json json{{"verdict", name_of(outcome.verdict)},
            {"kind", name_of(fault.kind)},
            {"op", or_null(key.op)},
            {"rule", or_null(key.rule)},
            {"statement", fault.rule == nullptr ? Json() : Json(fault.rule->statement)},
            {"extension", fault.op != nullptr && outcome.truth.steps[fault.step].is_extension()},
            {"count", count},
            {"size", size_of(outcome.test)},
            {"notation", to_notation(outcome.test)},
            {"step", fault.op == nullptr ? Json() : Json(fault.step)},
            {"detail", fault.detail},
            {"rerun", run.rerun ? Json(run.rerun(outcome.test)) : Json()},
            {"case", to_json(outcome.test)},
            {"pytorch", to_pytorch(outcome.test)},
            {"expected", nullptr},
            {"actual", nullptr}};
  json["title"] = finding_title(json);
  if (!fault.storage.empty()) {
    json["expected"] = storage_json(outcome.truth.storages, fault.storage);
    json["actual"] = storage_json(outcome.answer.storages, fault.storage);
  } else if (fault.op != nullptr) {
    json["expected"] = to_json(outcome.truth.steps[fault.seen_at].entry);
    if (aspect_of(fault.kind)) json["actual"] = to_json(outcome.answer.steps[fault.seen_at]);
  }
  return json;
}

void Tally::add(const Outcome& outcome) {
  ++cases_;
  const std::vector<Step>& steps = outcome.test.steps;
  const std::size_t tested = step_under_test(outcome.test);
  const bool blames = outcome.fault && outcome.fault->op != nullptr;
  const std::size_t scored = blames ? outcome.fault->step : tested;
  OpScore& op = steps.empty() ? ops_.back() : ops_[steps[scored].op->index];
  const std::vector<StepTruth>& truths = outcome.truth.steps;
  const auto reached = std::span(truths).first(std::min(scored + 1, truths.size()));
  Calls& calls = std::ranges::any_of(reached, &StepTruth::is_extension) ? op.extensions : op.core;
  (!reached.empty() && reached.back().refusing_rule() ? calls.invalid : calls.valid).add(outcome);

  if (outcome.verdict == Verdict::Unsupported || outcome.verdict == Verdict::NotJudged) {
    const bool declined = outcome.sent && outcome.verdict == Verdict::Unsupported;
    const std::size_t last = std::min(outcome.judgement.steps_judged, steps.size() - 1);
    std::string reason = abridged(outcome.judgement.reason, 160);
    if (declined && !outcome.answer.unsupported) {
      const bool refused = std::holds_alternative<ErrorEntry>(outcome.answer.steps[last]);
      reason =
          fmt::format("{}: {}", steps[last].op->name, refused ? "an extension is refused" : reason);
    }
    const bool has_room = unjudged_.size() < kMostReasons || unjudged_.contains(reason);
    ++unjudged_[has_room ? reason : "other reasons"];
  }
  if (!steps.empty() && supports(outcome, tested)) ++ops_[steps[tested].op->index].supported;
  if (is_finding(outcome.verdict)) {
    ++failed_;
    const bool is_new = expected_.suite && first_suite_with(outcome.test.id) > *expected_.suite;
    findings_[{is_new, key_of(*outcome.fault)}].add(outcome, *outcome.fault);
  }
  const ExpectedFailure* previous = nullptr;
  for (const auto& [entry, fault] : outcome.excuses) {
    if (std::exchange(previous, entry) == entry) continue;
    Group& group = excused_[entry];
    group.add(outcome, fault);
    if (!steps.empty()) ++group.ops[steps[scored].op->name][name_of(fault.kind)];
  }
  for (const ExpectedFailure* entry : outcome.unneeded) ++unneeded_[entry];
}

Json Tally::results(const RunInfo& run) const {
  Score core;
  Score extensions;
  Json ops = Json::object();
  for (std::size_t i = 0; i < ops_.size(); ++i) {
    const OpScore& op = ops_[i];
    Score all = op.core.earned();
    core.add(all);
    extensions.add(op.extensions.earned());
    all.add(op.extensions.earned());
    if (i == all_ops().size() || (all.verdicts == Score{}.verdicts && op.supported == 0)) continue;
    ops[all_ops()[i]->name] = {{"counts", all.json()["counts"]},
                               {"supported", op.supported},
                               {"core", op.core.earned().json()},
                               {"extensions", op.extensions.earned().json()}};
  }
  Score all = core;
  all.add(extensions);

  Json findings = Json::array();
  for (const auto& [key, group] : findings_) {
    Json& finding = findings.emplace_back(group.json(run));
    finding["new"] = key.first && run.of_the_suite;
    finding["text"] = finding_text(finding);
  }
  Json excused = Json::array();
  for (const auto& [entry, group] : excused_) {
    Json& json = excused.emplace_back(listing(*entry));
    json.update(group.json(run));
    json["verdict"] = name_of(Verdict::Expected);
    json["ops"] = group.ops;
  }
  Json stale = Json::array();
  for (const auto& [entry, passes] : unneeded_) {
    if (!run.shows_stale || run.early_end || excused_.contains(entry)) continue;
    stale.emplace_back(listing(*entry))["count"] = passes;
  }

  Json results{{"format", kResultsFormat},
               {"stridewise", STRIDEWISE_VERSION},
               {"suite", suite_version()},
               {"implementation", {{"name", run.claims.name}, {"version", run.claims.version}}},
               {"claims", to_json(run.claims)},
               {"run",
                {{"platform", this_platform()},
                 {"selection", run.selection},
                 {"filtered", run.filtered},
                 {"of_the_suite", run.of_the_suite},
                 {"shard", or_null(run.shard)},
                 {"date", fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)))},
                 {"seconds", run.seconds},
                 {"early_end", run.early_end ? Json(run.early_end->reason) : Json()},
                 {"aborted", run.early_end && !run.early_end->as_asked}}},
               {"counts", all.json()["counts"]},
               {"core", core.json()},
               {"extensions", extensions.json()},
               {"ops", std::move(ops)},
               {"unjudged", unjudged_},
               {"findings", std::move(findings)},
               {"excused", std::move(excused)},
               {"stale", std::move(stale)},
               {"baseline", nullptr}};
  if (!expected_.passed.empty() && run.of_the_suite) {
    results["baseline"] = {{"suite", expected_.suite.value_or(0)}, {"passed", expected_.passed}};
  }
  find_dropped_ops(results);
  return results;
}

}  // namespace stridewise::conformance
