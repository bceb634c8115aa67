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

bool is_tensor(const Entry& entry) {
  return std::holds_alternative<DenseEntry>(entry) || std::holds_alternative<NestedEntry>(entry);
}

}  // namespace

Outcome localize(Examiner& examiner, Outcome finding) {
  if (finding.fault->op == nullptr || died(finding.fault->kind)) return finding;
  Case prefix = finding.test;
  prefix.steps.clear();
  prefix.observe.reset();
  std::vector<std::string> tensors;
  for (const Input& input : prefix.inputs) tensors.push_back(input.name);
  for (std::size_t i = 0; i < finding.fault->step; ++i) {
    const Step& step = prefix.steps.emplace_back(finding.test.steps[i]);
    if (destination_of(step) == nullptr) {
      if (!step.name.empty() && is_tensor(finding.truth.steps[i].entry))
        tensors.push_back(step.name);
      continue;
    }
    Case watched = prefix;
    for (const std::string& name : tensors) watched.steps.push_back(make_step(ops::alias, {name}));
    Outcome outcome = examiner.examine(std::move(watched));
    const auto excuses_it = [&](const auto& excuse) {
      return destination_of(outcome.test.steps[excuse.second.step]) != nullptr &&
             excuse.second.seen_at > excuse.second.step;
    };
    if (is_finding(outcome.verdict) || std::ranges::any_of(outcome.excuses, excuses_it))
      return outcome;
  }
  return finding;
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
