#include "fuzz/minimize.h"

#include <fmt/core.h>
#include <rapidcheck/seq/Transform.h>
#include <rapidcheck/shrinkable/Operations.h>

#include <algorithm>
#include <unordered_set>

#include "conformance/case_builder.h"
#include "conformance/judge/evidence.h"
#include "conformance/run/interrupt.h"
#include "fuzz/shrink.h"
#include "spec/ops.h"

namespace stridewise::fuzz {

using namespace conformance;

namespace {

bool died(FaultKind kind) { return kind == FaultKind::Crashed || kind == FaultKind::TimedOut; }

}  // namespace

Outcome localize(Examiner& examiner, Outcome finding) {
  if (finding.fault->op == nullptr || died(finding.fault->kind)) return finding;
  Case watched = finding.test;
  watched.steps.clear();
  watched.observe.reset();
  std::vector<std::string> tensors;
  for (const Input& input : watched.inputs) tensors.push_back(input.name);
  for (std::size_t i = 0; i < finding.test.steps.size(); ++i) {
    const Step& step = watched.steps.emplace_back(finding.test.steps[i]);
    const Entry& entry = finding.truth.steps[i].entry;
    if (destination_of(step) != nullptr && i <= finding.fault->seen_at) {
      for (const std::string& name : tensors)
        watched.steps.push_back(make_step(ops::alias, {name}));
    } else if (!step.name.empty() && (std::holds_alternative<DenseEntry>(entry) ||
                                      std::holds_alternative<NestedEntry>(entry))) {
      tensors.push_back(step.name);
    }
  }
  if (watched.steps.size() == finding.test.steps.size()) return finding;
  Outcome outcome = examiner.examine(std::move(watched));
  // If the looks hide the fault, as they can in a lazy library, the finding stands.
  const bool excused_write = std::ranges::any_of(outcome.excuses, [&](const auto& excuse) {
    return destination_of(outcome.test.steps[excuse.second.step]) != nullptr;
  });
  return std::move(is_finding(outcome.verdict) || excused_write ? outcome : finding);
}

Outcome minimize(Examiner& examiner, Outcome finding, Clock::time_point deadline) {
  const FindingKey key = key_of(*finding.fault);
  Case start = tidied(finding.test);
  // Nothing after the step that showed the fault was evidence.
  if (aspect_of(key.kind) && finding.fault->storage.empty()) {
    start.steps.resize(finding.fault->seen_at + 1);
  }
  std::unordered_set<std::uint64_t> tried;
  const auto still_fails = [&](Case test) {
    const std::uint64_t hash = fingerprint(test);
    if (interrupted() || Clock::now() > deadline || !tried.insert(hash).second) return false;
    test.id = fmt::format("{}/fuzz/{:012x}", died(key.kind) ? test.steps.back().op->name : key.op,
                          hash >> 16);
    Outcome outcome =
        died(key.kind) ? examiner.provoke(std::move(test)) : examiner.examine(std::move(test));
    if (!is_finding(outcome.verdict) ||
        (died(key.kind) ? outcome.fault->kind != key.kind : key_of(*outcome.fault) != key)) {
      return false;
    }
    finding = std::move(outcome);
    return true;
  };
  try {
    if (!still_fails(tidied(start))) start = tidied(finding.test);
    rc::shrinkable::findLocalMin(shrinkable(std::move(start)), still_fails);
  } catch (const Interrupted&) {
    return finding;
  }
  return finding;
}

}  // namespace stridewise::fuzz
