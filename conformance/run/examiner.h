// From a case to its outcome: fits it to the claims, asks the reference and the target, judges, and
// looks for an excuse.
//
//   Examination examination(*target, Aspects::all(), expected);
//   Examiner examiner(examination);  // One for each thread.
//   const Outcome outcome = examiner.examine(test);
#pragma once

#include <deque>
#include <mutex>

#include "conformance/run/outcome.h"
#include "conformance/run/target.h"

namespace stridewise::conformance {

// What the threads of one run share.
class Examination {
 public:
  // Only those of `aspects` that the target claims are judged, and only the entries for its
  // version count.
  explicit Examination(Target& target, Aspects aspects = Aspects::all(),
                       ExpectedFailures expected = {});

  Target& target() const { return target_; }
  const Claims& claims() const { return claims_; }
  const ExpectedFailures& expected() const { return expected_; }

  // No case of an `isolate` entry runs: for a short run, which their processes would make several
  // times as long, and for a run that can start none.
  void hold_back_isolated() { runs_isolated_ = false; }
  // Whether another case of an `isolate` entry gets a process. One takes seconds to start, so a
  // known way of killing it is tried only so often.
  bool admit_alone(const ExpectedFailure& entry);
  // For a crash or a time-out.
  void charge(const Outcome& died, double seconds);
  // The fault of the cases like this one, if they have cost too much time.
  std::optional<Fault> too_costly(const Outcome& outcome);

 private:
  struct Cost {
    Fault fault;
    int cases = 0;
    double seconds = 0;
  };

  Target& target_;
  Claims claims_;
  ExpectedFailures expected_;
  bool runs_isolated_ = true;
  std::mutex mutex_;
  std::map<const ExpectedFailure*, int> run_alone_;
  // Also by the entry that excuses it, if any does.
  std::map<std::pair<FindingKey, const ExpectedFailure*>, Cost> costs_;
};

class Examiner {
 public:
  explicit Examiner(Examination& examination);

  // Only while `idle`.
  Outcome examine(Case test);
  // The same for a case that is meant to kill the process: it runs once, whatever such cases have
  // cost.
  Outcome provoke(Case test);

  // To keep an adapter busy, submit until `full`, then take the `next` outcome. They may come in
  // another order. `next` throws `Interrupted`, or the reason why the target can no longer be run.
  void submit(Case test);
  Outcome next();
  bool full() const { return ready_.size() + sent_.size() >= session_->window(); }
  bool idle() const { return ready_.empty() && sent_.empty(); }

 private:
  struct Pending {
    Outcome outcome;
    bool whole = false;  // The second run of a chain, with only its end observed.
  };

  bool hold_back_or_isolate(Outcome& outcome);
  void send(Outcome outcome, bool whole);
  bool crash_is_listed(const Outcome& outcome) const;

  Examination& examination_;
  std::deque<Outcome> ready_;
  std::deque<Pending> sent_;
  std::unique_ptr<Session> session_;
};

// Fits the case to the claims and asks the reference. False, with the verdict set, if it is not to
// be sent.
bool prepare(Outcome& outcome, const Claims& claims);

// Judges the reply to a prepared case, and settles the verdict.
void conclude(Outcome& outcome, Reply reply, const Claims& claims,
              const ExpectedFailures& expected);

}  // namespace stridewise::conformance
