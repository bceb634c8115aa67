// Rules, the errors that they raise, and the record of which ones a call used.
#pragma once

#include <fmt/core.h>

#include <atomic>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "spec/aspect.h"
#include "spec/layout.h"

namespace stridewise {

// PyTorch's exception classes.
enum class ErrorType : std::uint8_t {
  RuntimeError,
  IndexError,
  ValueError,
  TypeError,
  NotImplementedError,
  AssertionError
};
template <>
inline constexpr std::array kEnumNames<ErrorType>{"RuntimeError",        "IndexError",
                                                  "ValueError",          "TypeError",
                                                  "NotImplementedError", "AssertionError"};

enum class Scope : std::uint8_t {
  Universal,   // Any tensor library must keep it.
  Convention,  // PyTorch's choice. The universal profile does not judge what it decides.
  Extension,   // PyTorch refuses the call, which has one natural meaning. Refusing is no fault.
};
template <>
inline constexpr std::array kEnumNames<Scope>{"universal", "convention", "extension"};

// The releases of PyTorch that a rule was checked against, unless it names others.
inline constexpr std::string_view kCheckedVersions = "2.15, 2.16";

// Shorthands for `RuleText::decides`.
inline constexpr Aspects kDecidesStrides{Aspect::Strides, Aspect::AllStrides};
inline constexpr Aspects kDecidesElements{Aspect::Shape, Aspect::Values};
inline constexpr Aspects kDecidesView =
    kDecidesElements | kDecidesStrides | Aspects{Aspect::Aliasing};

struct ErrorTemplate {
  ErrorType type = ErrorType::RuntimeError;
  std::string_view message;  // A format string. Empty if the rule never refuses.
  bool ours = false;         // The words are not PyTorch's, so no one is held to class or text.
};

struct RuleText {
  std::string_view id;         // Stable, and reads as a name: `view.chunks`.
  std::string_view statement;  // One or two sentences of Markdown.
  Scope scope = Scope::Universal;
  // What the rule settles when it is cited. A finding names the last rule cited for its aspect.
  // `Refusals` on a cited rule means that it is why the call is valid.
  Aspects decides;
  ErrorTemplate error;
  std::string_view checked = kCheckedVersions;
};

// Declared once, as `inline const Rule kName{{...}}`, which also lists it in `all_rules`.
class Rule : public RuleText {
 public:
  explicit Rule(const RuleText& text) noexcept;
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;

  bool can_refuse() const { return !error.message.empty(); }
};

// In order of id.
const std::vector<const Rule*>& all_rules();
const Rule* find_rule(std::string_view id);

// A call that is invalid. It has changed nothing.
class Refusal : public std::runtime_error {
 public:
  Refusal(ErrorType type, const std::string& message) : std::runtime_error(message), type_(type) {}
  ErrorType type() const { return type_; }

 private:
  ErrorType type_;
};

// A call that an implementation does not claim: neither right nor wrong.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Firing {
  enum class Outcome : std::uint8_t { Applied, Accepted, Refused };

  const Rule* rule;
  Outcome outcome;
  std::string note;  // Why, for this call. Only if the trace asked for notes.
};

// While one exists, it records the rules that fire on its thread.
class Trace {
 public:
  explicit Trace(std::vector<Firing>& firings, bool wants_notes = false)
      : firings_(firings), wants_notes_(wants_notes), outer_(active_) {
    active_ = this;
    if (!ever_made_) ever_made_ = true;
  }
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace() { active_ = outer_; }

  static Trace* active() { return ever_made_.load(std::memory_order_relaxed) ? active_ : nullptr; }
  static bool wants_notes() { return active() != nullptr && active_->wants_notes_; }
  // A rule that fires again with the same outcome, as for each component, is kept once, as the
  // last.
  void record(const Rule& rule, Firing::Outcome outcome, std::string note = {});

 private:
  static constinit inline thread_local Trace* active_ = nullptr;
  // In a shared library a thread-local costs a call, which a program that never traces is spared.
  static constinit inline std::atomic<bool> ever_made_ = false;

  std::vector<Firing>& firings_;
  bool wants_notes_;
  Trace* outer_;
};

namespace detail {

[[noreturn]] void vrefuse(const Rule& rule, fmt::format_args arguments);

template <class T>
decltype(auto) printable(const T& value) {
  if constexpr (NamedEnum<T>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<T, Dims> || std::is_same_v<T, Layout>) {
    return to_string(value);
  } else {
    return value;
  }
}

template <class... Arguments>
std::string formatted(std::string_view text, const Arguments&... arguments) {
  return fmt::vformat(text, fmt::make_format_args(arguments...));
}

template <class... Arguments>
[[noreturn]] void refuse_with(const Rule& rule, const Arguments&... arguments) {
  vrefuse(rule, fmt::make_format_args(arguments...));
}

}  // namespace detail

// Says that `rule` applies to this call.
inline void cite(const Rule& rule) {
  if (Trace* trace = Trace::active()) trace->record(rule, Firing::Outcome::Applied);
}

// The same, with the reason that `explain` prints.
template <class... Arguments>
void cite(const Rule& rule, std::string_view note, const Arguments&... arguments) {
  if (!Trace::wants_notes()) return cite(rule);
  Trace::active()->record(rule, Firing::Outcome::Applied,
                          detail::formatted(note, detail::printable(arguments)...));
}

// Throws the rule's error, with `arguments` in its message.
template <class... Arguments>
[[noreturn, gnu::noinline]] void refuse(const Rule& rule, const Arguments&... arguments) {
  detail::refuse_with(rule, detail::printable(arguments)...);
}

// Refuses the call unless `holds`. Dims, layouts and enumerations are printed only on refusal.
template <class... Arguments>
void require(bool holds, const Rule& rule, const Arguments&... arguments) {
  if (!holds) [[unlikely]] {
    refuse(rule, arguments...);
  }
  if (Trace* trace = Trace::active()) trace->record(rule, Firing::Outcome::Accepted);
}

}  // namespace stridewise
