// Statistical checks of random fills, for implementations that claim neither generator.
// docs/random.md derives their false-alarm rate.
#pragma once

#include <optional>
#include <string>

#include "conformance/answer.h"
#include "conformance/case.h"

namespace stridewise::conformance {

// Why `result` cannot be what `step` asked for, if it cannot. Nothing if the step is no
// `rand_like`, `randn_like` or `randint_like`, or if the result has no values.
std::optional<std::string> implausible_random_fill(const Step& step, const DenseEntry& result);

}  // namespace stridewise::conformance
