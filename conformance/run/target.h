// An implementation under test: a `Backend` in this process, or an adapter in child processes.
#pragma once

#include <memory>

#include "conformance/answer.h"
#include "conformance/case.h"
#include "conformance/judge/fault.h"
#include "spec/backend.h"

namespace stridewise::conformance {

// A crash, a time-out or a breach of the protocol.
struct Mishap {
  FaultKind kind = FaultKind::Crashed;
  std::string detail;
};

// It has both if the mishap did not recur when the case ran alone.
struct Reply {
  std::optional<Answer> answer;
  std::optional<Mishap> mishap;
};

// One thread's line to a target. Replies come in the order of the cases.
class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  // How many cases are worth sending ahead.
  virtual std::size_t window() const { return 1; }
  // `test` must stay in place until its reply has been received.
  virtual void send(const Case& test) = 0;
  // With `confirm`, a crash or time-out is tried again alone. Throws if the target can no longer
  // be run.
  virtual Reply receive(bool confirm) = 0;
};

class Target {
 public:
  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  virtual const Claims& claims() const = 0;
  // From any thread. An adapter's session is a process of its own, started by the first case.
  virtual std::unique_ptr<Session> open() = 0;
};

std::unique_ptr<Target> make_target(std::shared_ptr<Backend> backend);

struct AdapterOptions {
  std::vector<std::string> command;
  double timeout = 30;  // In seconds, for one case.
  double start_timeout = 120;
  bool show_stderr = false;
};

// Starts the adapter and reads its greeting. Throws, with the cause, if it gives none.
std::unique_ptr<Target> make_target(AdapterOptions options);

}  // namespace stridewise::conformance
