#include "conformance/suite/suite.h"

#include <fmt/core.h>

#include "conformance/suite/copies/copies.h"
#include "conformance/suite/nested/nested.h"
#include "conformance/suite/views/views.h"

namespace stridewise::conformance {

void for_each_case(Depth depth, const CaseVisitor& visit) {
  Suite suite(visit);
  add_view_cases(suite, depth);
  add_copy_cases(suite, depth);
  add_nested_cases(suite, depth);
}

void Suite::add(std::string_view group, CaseBuilder builder) {
  Case test = std::move(builder).finish();
  const std::uint64_t hash = fingerprint(test);
  if (!seen_.insert(hash).second) return;
  test.id = fmt::format("{}/{:012x}", group, hash >> 16);
  visit_(std::move(test));
}

void Suite::call(const Op& op, std::string_view kind, Input self, std::vector<Operand> operands,
                 Preserve preserve) {
  CaseBuilder builder(preserve);
  operands.insert(operands.begin(), builder.input(std::move(self)));
  builder.step(op, std::move(operands));
  add(fmt::format("{}/{}", op.name, kind), std::move(builder));
}

}  // namespace stridewise::conformance
