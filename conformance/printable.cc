#include "conformance/printable.h"

#include <fmt/core.h>

#include <algorithm>

#include "conformance/download.h"
#include "conformance/execute.h"
#include "reference/backend.h"

namespace stridewise::conformance {

Answer printable_answer(const Case& test) {
  Answer answer = execute(reference::shared_backend(), test);
  for (std::size_t i = 0; i < answer.steps.size(); ++i) {
    const Step& step = test.steps[i];
    const bool printed = step.op->effect != Effect::Query &&
                         (!test.observe || std::ranges::count(*test.observe, step.name) > 0);
    // The reference declines only what has too many elements.
    if (printed && std::holds_alternative<UnsupportedEntry>(answer.steps[i])) {
      throw TooLarge(fmt::format("the result of step {}", i + 1));
    }
  }
  return answer;
}

}  // namespace stridewise::conformance
