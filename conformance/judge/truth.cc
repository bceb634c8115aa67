#include "conformance/judge/truth.h"

#include <algorithm>

#include "conformance/download.h"
#include "conformance/execute.h"
#include "reference/backend.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

template <class Predicate>
const Rule* last_rule(const std::vector<Firing>& firings, Predicate predicate) {
  const auto found = std::find_if(firings.rbegin(), firings.rend(), predicate);
  return found == firings.rend() ? nullptr : found->rule;
}

bool is_cited(const Firing& firing) { return firing.outcome == Firing::Outcome::Applied; }

StepTruth run_step(Execution& execution, const Step& step) {
  StepTruth truth;
  for (std::size_t i = 0; i < step.operands.size(); ++i) {
    const auto remember = [&](const std::string& name) {
      if (const Value* value = execution.find(name)) truth.tensors.emplace_back(i, *value);
    };
    if (const auto* one = std::get_if<std::string>(&step.operands[i])) remember(*one);
    if (const auto* many = std::get_if<std::vector<std::string>>(&step.operands[i])) {
      std::ranges::for_each(*many, remember);
    }
  }
  truth.firings.reserve(8);
  const Trace trace(truth.firings);
  truth.entry = execution.run(step);
  return truth;
}

// A list may hand out the tensor that it holds, or a view of it. Likewise a jagged tensor may keep
// the values that it was given, or a view.
const Value* held_by_another(const Execution& execution, const Step& step) {
  if (execution.latest() == nullptr) return nullptr;
  if (step.op == &ops::item_at) return execution.latest();
  if (step.op != &ops::nested_tensor_from_jagged) return nullptr;
  return execution.find(*step.get<std::string>("values"));
}

bool was_resized(const std::pair<const Value*, Layout>& held) {
  return std::get<Tensor>(*held.first).layout != held.second;
}

}  // namespace

bool StepTruth::fired(const Rule& rule) const {
  return std::ranges::count(firings, &rule, &Firing::rule) > 0;
}

bool StepTruth::is_extension() const {
  return std::ranges::any_of(
      firings, [](const Firing& firing) { return firing.rule->scope == Scope::Extension; });
}

const Rule* StepTruth::refusing_rule() const {
  if (!std::holds_alternative<ErrorEntry>(entry)) return nullptr;
  return last_rule(firings,
                   [](const Firing& firing) { return firing.outcome == Firing::Outcome::Refused; });
}

const Rule* StepTruth::rule_for(Aspect aspect) const {
  if (const Rule* refusing = refusing_rule()) return refusing;
  const Aspect nearest = aspect == Aspect::AllStrides ? Aspect::Strides : Aspect::Values;
  for (const Aspect decided : {aspect, nearest}) {
    const auto decides = [&](const Firing& firing) {
      return is_cited(firing) && firing.rule->decides.contains(decided);
    };
    if (const Rule* rule = last_rule(firings, decides)) return rule;
  }
  if (const Rule* cited = last_rule(firings, is_cited)) return cited;
  return firings.empty() ? nullptr : firings.back().rule;
}

Aspects StepTruth::left_to_conventions() const {
  Aspects aspects;
  for (const Firing& firing : firings) {
    if (is_cited(firing) && firing.rule->scope == Scope::Convention) {
      aspects = aspects | firing.rule->decides;
    }
  }
  return aspects;
}

Truth truth_of(const Case& test) {
  Truth truth;
  try {
    Execution execution(reference::shared_backend(), test.inputs, test.preserve);
    truth.steps.reserve(test.steps.size());
    std::vector<std::pair<const Value*, Layout>> held;
    for (const Step& step : test.steps) {
      if (std::ranges::any_of(held, was_resized)) {
        return {.unsupported = "a list or a jagged tensor may follow a resize of what it holds"};
      }
      truth.steps.push_back(run_step(execution, step));
      if (const Value* tensor = held_by_another(execution, step)) {
        held.emplace_back(tensor, std::get<Tensor>(*tensor).layout);
      }
      if (const Storage* storage = execution.latest() ? storage_of(*execution.latest()) : nullptr) {
        truth.largest_storage = std::max(truth.largest_storage, storage->size());
      }
    }
    truth.storages = execution.storages();
  } catch (const Unsupported& unsupported) {
    return {.unsupported = unsupported.what()};
  } catch (const TooLarge& too_large) {
    return {.unsupported = too_large.what()};
  }
  return truth;
}

std::vector<std::vector<Firing>> firings_of(const Case& test) {
  Firings firings;
  try {
    Execution execution(reference::shared_backend(), test.inputs, test.preserve);
    for (const Step& step : test.steps) {
      const Trace trace(firings.emplace_back());
      execution.run(step, /*observed=*/false);
    }
  } catch (const Unsupported&) {
    return {};
  }
  return firings;
}

bool looks_again(const Step& step) { return step.op == &ops::alias && step.name.empty(); }

std::size_t step_under_test(const Case& test) {
  const std::string_view named = std::string_view(test.id).substr(0, test.id.find('/'));
  std::size_t last = 0;
  std::optional<std::size_t> last_named;
  for (std::size_t i = 0; i < test.steps.size(); ++i) {
    if (looks_again(test.steps[i])) continue;
    last = i;
    if (test.steps[i].op->name == named) last_named = i;
  }
  return last_named.value_or(last);
}

}  // namespace stridewise::conformance
