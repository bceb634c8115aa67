// The conformance suite: a deterministic stream of distinct cases with stable ids.
#pragma once

#include <functional>
#include <unordered_set>

#include "conformance/case_builder.h"

namespace stridewise::conformance {

enum class Depth : std::uint8_t {
  Default,
  Exhaustive,  // Every small layout against every small argument, and nothing else.
};

using CaseVisitor = std::function<void(Case&&)>;

void for_each_case(Depth depth, const CaseVisitor& visit);

// What a family of generators adds its cases to.
class Suite {
 public:
  explicit Suite(CaseVisitor visit) : visit_(std::move(visit)) {}

  // The id is `group`, such as "view/empty/rank3", and a hash of the case: it stays the same when
  // other cases come and go. A group begins with the op under test. A repeated case is dropped.
  void add(std::string_view group, CaseBuilder builder);

  // The case of one input and one step, in the group "op/kind". `operands` follow `self`.
  void call(const Op& op, std::string_view kind, Input self, std::vector<Operand> operands = {},
            Preserve preserve = Preserve::Permutation);

 private:
  CaseVisitor visit_;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace stridewise::conformance
