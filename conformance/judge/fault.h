// One thing that went wrong in a case.
#pragma once

#include <string>

#include "spec/op.h"
#include "spec/rule.h"

namespace stridewise::conformance {

enum class FaultKind : std::uint8_t {
  Shape,
  Values,
  Aliasing,
  Strides,
  AllStrides,
  Refused,   // A valid call.
  Accepted,  // An invalid call.
  ErrorTypes,
  Messages,
  Crashed,
  TimedOut,
  AdapterError,  // The adapter broke, or broke the protocol. That says nothing about the library.
};

// Nothing for a fault that left no answer to compare.
constexpr std::optional<Aspect> aspect_of(FaultKind kind) {
  constexpr std::array kAspects{Aspect::Shape,    Aspect::Values,     Aspect::Aliasing,
                                Aspect::Strides,  Aspect::AllStrides, Aspect::Refusals,
                                Aspect::Refusals, Aspect::ErrorTypes, Aspect::Messages};
  const auto index = static_cast<std::size_t>(kind);
  return index < kAspects.size() ? std::optional(kAspects[index]) : std::nullopt;
}

struct Fault {
  FaultKind kind = FaultKind::Values;
  std::size_t step = 0;        // The step to blame. After a crash or time-out, the one under test.
  const Op* op = nullptr;      // Null if the case is not to blame.
  const Rule* rule = nullptr;  // Null if no rule is.
  std::string detail;
  // Where it showed, which for a stray write is a later step or the storage of an input.
  std::size_t seen_at = 0;
  std::string storage;
};

}  // namespace stridewise::conformance

template <>
inline constexpr std::array stridewise::kEnumNames<stridewise::conformance::FaultKind>{
    "shape",    "values",      "aliasing", "strides", "all-strides", "refused",
    "accepted", "error-types", "messages", "crashed", "timed-out",   "adapter-error"};
