#include "conformance/explain/coverage.h"

#include <algorithm>
#include <set>

#include "conformance/execute.h"
#include "reference/backend.h"

namespace stridewise::conformance {
namespace {

// Lower is easier to read: a few elements, but enough of them to show something.
auto obscurity(const Case& test, std::size_t steps) {
  constexpr int64_t kIdealElements = 6;
  int64_t special_data = 0;
  int64_t distance = 0;
  for (const Input& input : test.inputs) {
    special_data += static_cast<int64_t>(!std::holds_alternative<Scrambled>(input.data));
    distance += 2 * std::abs(std::min<int64_t>(input.layout.numel(), 1000) - kIdealElements) +
                std::min<int64_t>(input.storage, 1000) + 2 * input.layout.rank() +
                (input.dtype == DType::Float32 ? 0 : 4);
  }
  for (std::size_t i = 0; i < steps; ++i) {
    for (const Operand& operand : test.steps[i].operands) {
      const auto* number = std::get_if<int64_t>(&operand);
      const auto* list = std::get_if<Dims>(&operand);
      if (operand.index() != 0) distance += list != nullptr ? 1 + std::ssize(*list) : 1;
      if (number != nullptr && (*number < -99 || *number > 99)) distance += 8;
    }
  }
  return std::tuple(test.preserve, steps, special_data, distance);
}

void offer(std::optional<Case>& best, const Case& test, std::size_t steps) {
  if (best && obscurity(*best, best->steps.size()) <= obscurity(test, steps)) return;
  best = test;
  best->steps.resize(steps);
  best->observe.reset();
}

bool makes_nested(const Step& step) { return step.op->makes_nested; }

}  // namespace

Coverage::Coverage() : reference_(reference::make_backend()), cases_by_op_(all_ops().size()) {
  for (const Rule* rule : all_rules()) rules_[rule];
}

void Coverage::add(const Case& test) {
  ++cases_;
  nested_cases_ += static_cast<int64_t>(std::ranges::any_of(test.steps, makes_nested));
  if (const Op* op = find_op(test.id.substr(0, test.id.find('/')))) ++cases_by_op_[op->index];

  Firings firings;
  execute(*reference_, test, &firings);
  std::set<int64_t*> counters;  // A case counts once, however many of its steps use a rule.
  for (std::size_t step = 0; step < firings.size(); ++step) {
    for (const Firing& firing : firings[step]) {
      RuleCoverage& rule = rules_.at(firing.rule);
      std::optional<Case>& example = rule.examples[test.steps[step].op->name];
      if (firing.outcome == Firing::Outcome::Accepted) {
        counters.insert(&rule.accepted);
        continue;
      }
      counters.insert(firing.outcome == Firing::Outcome::Refused ? &rule.refused : &rule.applied);
      const bool decisive = firing.outcome == Firing::Outcome::Refused ||
                            firings[step].back().outcome != Firing::Outcome::Refused;
      if (decisive) offer(example, test, step + 1);
    }
  }
  for (int64_t* counter : counters) ++*counter;
}

std::optional<std::string_view> Coverage::gap(const Rule& rule) const {
  const RuleCoverage& counts = of(rule);
  if (counts.applied + counts.accepted + counts.refused == 0) return "never fires";
  if (rule.can_refuse() && counts.refused == 0) return "never refuses";
  if (rule.can_refuse() && counts.applied + counts.accepted == 0) return "never accepts";
  return std::nullopt;
}

}  // namespace stridewise::conformance
