#include "fuzz/minimize.h"

#include <fmt/core.h>
#include <rapidcheck/seq/Transform.h>
#include <rapidcheck/shrinkable/Operations.h>

#include <unordered_set>

#include "conformance/run/interrupt.h"
#include "fuzz/shrink.h"

namespace stridewise::fuzz {

using namespace conformance;

Outcome minimize(Examiner& examiner, Outcome finding, Clock::time_point deadline) {
  const FindingKey key = key_of(*finding.fault);
  const bool died = key.kind == FaultKind::Crashed || key.kind == FaultKind::TimedOut;
  Case start = tidied(finding.test);
  // Nothing after the step that showed the fault was evidence.
  if (aspect_of(key.kind) && finding.fault->storage.empty()) {
    start.steps.resize(finding.fault->seen_at + 1);
  }
  std::unordered_set<std::uint64_t> tried;
  const auto still_fails = [&](Case test) {
    const std::uint64_t hash = fingerprint(test);
    if (interrupted() || Clock::now() > deadline || !tried.insert(hash).second) return false;
    test.id =
        fmt::format("{}/fuzz/{:012x}", died ? test.steps.back().op->name : key.op, hash >> 16);
    Outcome outcome = died ? examiner.provoke(std::move(test)) : examiner.examine(std::move(test));
    if (!is_finding(outcome.verdict) ||
        (died ? outcome.fault->kind != key.kind : key_of(*outcome.fault) != key)) {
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
