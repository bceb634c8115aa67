// What is asked of random fills whose bits an implementation does not claim.
#pragma once

#include "conformance/case.h"
#include "conformance/judge/compare.h"

namespace stridewise::conformance {

// Nothing if `step` is no random fill.
std::optional<Generator> generator_of(const Step& step);

// The fills of one case. Steps and entries must outlive it.
class RandomFills {
 public:
  // Checks that `actual` is plausible, that it repeats an earlier fill with the same seed, and
  // that it departs from one with another.
  Difference check(const Step& step, const Entry& expected, const Entry& actual);

 private:
  struct Fill {
    const Step* step;
    const Entry* expected;
    const Entry* actual;
  };
  std::vector<Fill> earlier_;
};

}  // namespace stridewise::conformance
