// How many cases use each rule, counted from what the reference really executes.
#pragma once

#include <map>

#include "conformance/case.h"
#include "spec/backend.h"

namespace stridewise::conformance {

struct RuleCoverage {
  int64_t applied = 0;
  int64_t accepted = 0;
  int64_t refused = 0;
  // By op: a short case whose last step is that op and applies the rule, or is refused by it.
  // Nothing if the op only ever passes the rule as a check.
  std::map<std::string_view, std::optional<Case>> examples;
};

class Coverage {
 public:
  Coverage();

  void add(const Case& test);

  const RuleCoverage& of(const Rule& rule) const { return rules_.at(&rule); }
  // Why the cases do not exercise the rule, if they do not.
  std::optional<std::string_view> gap(const Rule& rule) const;

  int64_t cases() const { return cases_; }
  int64_t nested_cases() const { return nested_cases_; }
  // Cases whose id begins with that op.
  int64_t cases_for(const Op& op) const { return cases_by_op_[op.index]; }

 private:
  std::unique_ptr<Backend> reference_;
  std::map<const Rule*, RuleCoverage> rules_;
  int64_t cases_ = 0;
  int64_t nested_cases_ = 0;
  std::vector<int64_t> cases_by_op_;
};

}  // namespace stridewise::conformance
