// Holds one answer against the spec.
#pragma once

#include "conformance/judge/fault.h"
#include "conformance/judge/truth.h"
#include "spec/claims.h"

namespace stridewise::conformance {

struct Judgement {
  enum class End : std::uint8_t {
    Complete,     // At the last step, or at a fault after which nothing is evidence.
    Unsupported,  // The implementation declined a step, or refused an extension.
    NoEvidence,   // It went its own way where it may.
  };

  // In order, at most one a step: the gravest. Judging goes on after a fault of layout, aliasing
  // or wording, on what does not depend on it, so that excusing one hides no wrong data.
  std::vector<Fault> faults;
  Aspects compared;
  End end = End::Complete;
  std::size_t steps_judged = 0;
  std::string reason;  // For an end that is not complete.
};

// What `claims` lets be compared.
Aspects judged_aspects(const Claims& claims);

Judgement judge(const Case& test, const Truth& truth, const Answer& answer, const Claims& claims);

}  // namespace stridewise::conformance
