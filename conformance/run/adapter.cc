// The runner's side of the protocol.
#include <fmt/core.h>

#include <deque>
#include <mutex>
#include <nlohmann/json.hpp>

#include "conformance/run/child.h"
#include "conformance/run/target.h"
#include "conformance/text.h"
#include "conformance/wire/answer_json.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/greeting.h"
#include "conformance/wire/json_file.h"

namespace stridewise::conformance {
namespace {

using Event = Child::Event;

constexpr std::size_t kWindow = 48;
constexpr std::size_t kLongestGreeting = 1 << 20;
constexpr int kMostStrayLines = 10'000;
// After this many cases are lost in a row, the adapter must show that it can answer at all.
constexpr int kLossesBeforeProbe = 3;
// Each costs a restart, and an adapter that keeps breaking the protocol proves nothing.
constexpr int kMostBreaches = 20;

std::string_view content_of(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t\r\xef\xbb\xbf"), line.size()));
}

std::string in_quotes(std::string_view line) { return fmt::format("\"{}\"", abridged(line, 100)); }

std::string last_words(const Child& child) {
  constexpr int kLines = 12;
  std::string_view text = child.errors();
  text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  if (text.empty()) return "";
  std::size_t start = text.size();
  for (int lines = 0; start > 0 && (text[start - 1] != '\n' || ++lines < kLines);) --start;
  return fmt::format("; its standard error ends with:\n{}", text.substr(start));
}

std::string silence(const Child& child, double seconds) {
  const std::string_view begun = child.unfinished_line();
  return fmt::format("within {} s{}{}", seconds,
                     child.stopped_reading() ? ", and it closed its standard input"
                     : begun.empty()         ? " (is each line flushed?)"
                                             : ", only the unfinished line " + in_quotes(begun),
                     last_words(child));
}

Claims read_greeting(Child& child, const AdapterOptions& options) {
  std::string cause;
  std::string line;
  for (double seconds = options.start_timeout; cause.empty();) {
    const Event event = child.read_line(line, seconds, kLongestGreeting);
    if (event == Event::Ended) {
      cause = child.fate();
      cause = fmt::format("it {} before its greeting{}", cause, last_words(child));
    } else if (event == Event::TimedOut) {
      cause = "it printed no greeting " + silence(child, options.start_timeout);
    } else if (event == Event::TooLong) {
      cause = "its first line does not end: " + in_quotes(child.unfinished_line());
    } else if (content_of(line).starts_with('{')) {
      try {
        return claims_from_json(parse_json(line));
      } catch (const Malformed& error) {
        cause = fmt::format("bad greeting {}: {}", in_quotes(line), error.what());
      }
    } else if (!content_of(line).empty()) {
      cause = fmt::format(
          "it printed {} in place of a greeting. Standard output is for the protocol alone: send "
          "other text to standard error",
          in_quotes(line));
    }
  }
  throw std::runtime_error(without_controls(
      fmt::format("the adapter {} did not start: {}", shell_quoted(options.command), cause)));
}

class AdapterTarget final : public Target {
 public:
  explicit AdapterTarget(AdapterOptions options)
      : options_(std::move(options)),
        first_(std::make_unique<Child>(options_.command, options_.show_stderr)),
        claims_(read_greeting(*first_, options_)) {}

  const Claims& claims() const override { return claims_; }
  const AdapterOptions& options() const { return options_; }
  std::unique_ptr<Session> open() override;

  // A process that has greeted, and has been sent nothing.
  std::unique_ptr<Child> start() {
    if (const std::lock_guard lock(mutex_); first_) return std::move(first_);
    auto child = std::make_unique<Child>(options_.command, options_.show_stderr);
    read_greeting(*child, options_);
    return child;
  }

 private:
  AdapterOptions options_;
  std::mutex mutex_;
  std::unique_ptr<Child> first_;
  Claims claims_;
};

class AdapterSession final : public Session {
 public:
  explicit AdapterSession(AdapterTarget& target) : target_(target) {}
  ~AdapterSession() override {
    if (child_ && waiting_.empty()) child_->finish();
  }

  std::size_t window() const override { return kWindow; }

  void send(const Case& test) override {
    waiting_.push_back(&test);
    if (child_) write_waiting();
  }

  Reply receive(bool confirm) override {
    if (losses_ >= kLossesBeforeProbe) probe();
    if (breaches_ >= kMostBreaches) give_up(fmt::format("broke the protocol {} times", breaches_));
    if (!child_) restart();
    write_waiting();
    const Case& test = *waiting_.front();
    // A process does not reach a later case before it has answered this one.
    const bool was_alone = answered_ == 0;
    Reply reply = await(test);
    waiting_.pop_front();
    --written_;
    const bool lost = !child_;
    if (lost && reply.mishap->kind == FaultKind::AdapterError) {
      ++breaches_;
    } else if (lost && confirm && (!was_alone || !waiting_.empty())) {
      Reply again = run_alone(test);
      if (again.mishap) reply.mishap = std::move(again.mishap);
      reply.answer = std::move(again.answer);
    }
    if (reply.mishap) latest_mishap_ = reply.mishap->detail;
    losses_ = child_ ? 0 : losses_ + 1;
    return reply;
  }

 private:
  void restart() {
    child_ = target_.start();
    written_ = 0;
    answered_ = 0;
  }

  void write(const Case& test) { child_->write(dump_json(to_json(test)) + '\n'); }

  void write_waiting() {
    while (written_ < waiting_.size()) write(*waiting_[written_++]);
  }

  Reply run_alone(const Case& test) {
    restart();
    write(test);
    return await(test);
  }

  void probe() {
    const Reply reply = run_alone(Case{.id = "probe"});
    if (!child_) {
      latest_mishap_ = reply.mishap->detail;
      give_up("does not answer even a case with no steps");
    }
    answered_ = 0;
    losses_ = 0;
  }

  [[noreturn]] void give_up(const std::string& why) const {
    throw std::runtime_error(fmt::format("the adapter {}: {}", why, latest_mishap_));
  }

  // Ends the process, whose next line could not be trusted.
  Reply lose(FaultKind kind, std::string detail) {
    child_.reset();
    return {.mishap = Mishap{kind, std::move(detail)}};
  }

  Reply await(const Case& test) {
    const double timeout = target_.options().timeout;
    std::optional<Mishap> stray;
    std::string line;
    int other_lines = 0;
    for (double seconds = timeout; other_lines < kMostStrayLines; ++other_lines) {
      const Event event = child_->read_line(line, seconds, kMaxObjectBytes);
      if (event == Event::Ended) {
        const std::string fate = child_->fate();
        return lose(FaultKind::Crashed, fmt::format("the process {}{}", fate, last_words(*child_)));
      }
      if (event == Event::TooLong) {
        return lose(FaultKind::AdapterError,
                    fmt::format("an answer does not end within {} MiB", kMaxObjectBytes >> 20));
      }
      if (event == Event::TimedOut) {
        if (stray) return lose(stray->kind, stray->detail);
        return lose(FaultKind::TimedOut, "no answer " + silence(*child_, timeout));
      }
      if (content_of(line).starts_with('{')) {
        Reply reply = read_answer(line, test);
        return stray && child_ ? Reply{.mishap = stray} : reply;
      }
      if (stray || content_of(line).empty()) continue;
      stray = {FaultKind::AdapterError,
               fmt::format("it printed {}, which is no answer. Standard output is for the protocol "
                           "alone: send other text to standard error",
                           in_quotes(line))};
      // An answer may be behind the text, or the text may stand in its place.
      if (line.find("\"steps\"") != std::string::npos || line.starts_with("null")) break;
    }
    return lose(FaultKind::AdapterError, stray ? stray->detail : "it prints endless blank lines");
  }

  Reply read_answer(const std::string& line, const Case& test) {
    bool in_turn = false;
    try {
      const Json json = parse_json(line);
      const std::string& id = as_string(field(json, "id"), "id");
      if (id != test.id) {
        return lose(FaultKind::AdapterError,
                    fmt::format("answers must come in order, but that to {} came when {} was due",
                                in_quotes(id), in_quotes(test.id)));
      }
      in_turn = true;
      ++answered_;
      return {.answer = answer_from_json(json, test)};
    } catch (const Malformed& error) {
      std::string detail = fmt::format("malformed answer {}: {}", in_quotes(line), error.what());
      if (!in_turn) return lose(FaultKind::AdapterError, std::move(detail));
      return {.mishap = Mishap{FaultKind::AdapterError, std::move(detail)}};
    }
  }

  AdapterTarget& target_;
  std::unique_ptr<Child> child_;
  std::deque<const Case*> waiting_;
  std::size_t written_ = 0;  // Of `waiting_`, to this process.
  int64_t answered_ = 0;     // By this process.
  int losses_ = 0;
  int breaches_ = 0;
  std::string latest_mishap_;
};

std::unique_ptr<Session> AdapterTarget::open() { return std::make_unique<AdapterSession>(*this); }

}  // namespace

std::unique_ptr<Target> make_target(AdapterOptions options) {
  return std::make_unique<AdapterTarget>(std::move(options));
}

}  // namespace stridewise::conformance
