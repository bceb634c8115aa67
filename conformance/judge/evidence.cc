#include "conformance/judge/evidence.h"

#include <algorithm>

#include "conformance/judge/compare.h"

namespace stridewise::conformance {
namespace {

constexpr Aspects kRefusalAspects{Aspect::Refusals, Aspect::ErrorTypes, Aspect::Messages};

bool involves_nesting(const Step& step, const StepTruth& truth) {
  return (step.op->makes_nested && step.op->effect != Effect::Allocates) ||
         std::ranges::any_of(truth.tensors, [](const auto& tensor) {
           return std::holds_alternative<StridedNested>(tensor.second) ||
                  std::holds_alternative<Jagged>(tensor.second);
         });
}

bool layout_can_refuse(const Step& step, const StepTruth& truth) {
  return step.op->layout_can_refuse || destination_of(step) != nullptr ||
         involves_nesting(step, truth);
}

// All that it does, but for insignificant strides, follows from the addresses of its operand.
bool follows_addresses(const Step& step, const StepTruth& truth) {
  const Op* op = step.op;
  if (op->reads_idle_strides || op->reads_storage || involves_nesting(step, truth)) return false;
  return op->effect == Effect::View || op->effect == Effect::ViewOrCopy;
}

}  // namespace

const std::string* destination_of(const Step& step) {
  const auto position = step.op->destination();
  return position ? std::get_if<std::string>(&step.operands[*position]) : nullptr;
}

Evidence::Evidence(const Case& test, bool aliasing_is_claimed) : inputs_(test.inputs.size()) {
  for (const Input& input : test.inputs) {
    names_.push_back({.name = input.name, .memory = memories_.size(), .tensor = names_.size()});
    memories_.push_back({.sharing_is_known = aliasing_is_claimed});
  }
}

Aspects Evidence::in_doubt(const Step& step, const StepTruth& truth) const {
  Aspects doubts;
  const Name* written = destination(step);
  for (const Name* operand : operands(step)) {
    const Memory& memory = memories_[operand->memory];
    if (!operand->values && step.op->effect != Effect::Query) doubts.insert(Aspect::Values);
    if (step.op->reads_storage) {
      const bool surely_on_it = memory.sharing_is_known || operand->tensor < inputs_;
      if (operand->layout != LayoutMatch::Exact || !surely_on_it) return Aspects::all();
      if (!memory.contents_are_known) doubts.insert(Aspect::Values);
    }
    if (!memory.sharing_is_known) {
      if (step.op->effect != Effect::Allocates || written) doubts.insert(Aspect::Aliasing);
      if (written != nullptr && operand != written && operand->memory == written->memory) {
        doubts = doubts | kRefusalAspects | Aspects{Aspect::Values};  // They may overlap, or not.
      }
    }
    if (operand->layout == LayoutMatch::Exact) continue;
    // Messages quote strides.
    doubts = doubts | Aspects{Aspect::AllStrides, Aspect::Messages};
    if (operand->layout == LayoutMatch::Significant && follows_addresses(step, truth)) continue;
    doubts.insert(Aspect::Strides);
    if (step.op->effect == Effect::Query) doubts.insert(Aspect::Values);
    if (step.op->effect == Effect::ViewOrCopy) doubts.insert(Aspect::Aliasing);
    if (layout_can_refuse(step, truth)) doubts = doubts | kRefusalAspects;
  }
  return doubts;
}

void Evidence::record(const Step& step, const StepTruth& truth, const Agreement& agreement) {
  if (step.op->effect == Effect::Query) return;
  Name result{.name = step.name,
              .memory = memories_.size(),
              .tensor = names_.size(),
              .layout = agreement.layout,
              .values = agreement.values};
  const Name* written = destination(step);
  const Name* base = written != nullptr ? written : find(aliases_of(truth.entry).value_or(""));
  if (base != nullptr) {
    result.memory = base->memory;
  } else {
    memories_.push_back({.contents_are_known = agreement.values});
  }
  const auto taken = operands(step);
  for (const Name* operand : taken) {
    // Strides that agree by chance say nothing of how the rest of the storage is laid out.
    if (operand->memory == result.memory && operand->layout == LayoutMatch::Unknown) {
      result.layout = LayoutMatch::Unknown;
    }
  }
  if (!agreement.aliasing) {
    memories_[result.memory].sharing_is_known = false;
    if (const Name* other = find(agreement.aliases)) merge(other->memory, result.memory);
    if (step.op->effect == Effect::ViewOrCopy) merge(taken.front()->memory, result.memory);
  }
  if (written != nullptr) {
    result.tensor = written->tensor;
    Memory& memory = memories_[result.memory];
    const bool others_follow =
        memory.sharing_is_known && agreement.values && result.layout != LayoutMatch::Unknown;
    memory.contents_are_known &= others_follow;
    for (Name& name : names_) {
      if (name.memory != result.memory) continue;
      name.values &= name.tensor == result.tensor ? agreement.values : others_follow;
      // An op that may return `self` can have given the destination another name.
      if (step.op->may_resize()) name.layout = std::max(name.layout, result.layout);
    }
  }
  if (!step.name.empty()) names_.push_back(result);
}

bool Evidence::storage_is_evidence(std::string_view input) const {
  return memories_[find(input)->memory].contents_are_known;
}

bool Evidence::may_share_storage(std::string_view left, std::string_view right) const {
  return find(left) != nullptr && find(right) != nullptr &&
         find(left)->memory == find(right)->memory;
}

const Evidence::Name* Evidence::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name, &Name::name);
  return found == names_.end() ? nullptr : &*found;
}

const Evidence::Name* Evidence::destination(const Step& step) const {
  const std::string* name = destination_of(step);
  return name == nullptr ? nullptr : find(*name);
}

boost::container::small_vector<const Evidence::Name*, 4> Evidence::operands(
    const Step& step) const {
  boost::container::small_vector<const Name*, 4> found;
  for (const std::string& name : step.uses()) {
    if (const Name* known = find(name)) found.push_back(known);
  }
  return found;
}

void Evidence::merge(std::size_t memory, std::size_t into) {
  memories_[into].contents_are_known &= memories_[memory].contents_are_known;
  for (Name& name : names_) {
    if (name.memory == memory) name.memory = into;
  }
}

}  // namespace stridewise::conformance
