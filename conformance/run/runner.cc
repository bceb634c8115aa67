#include "conformance/run/runner.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <thread>

#include "conformance/run/interrupt.h"

namespace stridewise::conformance {
namespace {

using Batch = std::vector<Case>;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kBatchSize = 64;
// A further job starts only when this much work is waiting, so a short run needs one adapter.
constexpr std::size_t kQueuedBatches = 16;

// The only way out of a source.
struct Stopped {};

// The calling thread makes the cases, and hands them to the jobs in batches.
class Run {
 public:
  Run(Examination& examination, const RunOptions& options,
      const std::function<void(Outcome&)>& record)
      : examination_(examination), options_(options), record_(record) {}

  std::optional<EarlyEnd> over(const CaseSource& source) {
    std::exception_ptr failure;
    try {
      Batch batch;
      source([&](Case&& test) {
        batch.push_back(std::move(test));
        if (batch.size() == kBatchSize) hand_over(std::exchange(batch, {}));
      });
      if (!batch.empty()) hand_over(std::move(batch));
    } catch (const Stopped&) {
      stopped_ = true;
    } catch (const Interrupted& interruption) {
      stop({interruption.what()});
    } catch (...) {
      failure = std::current_exception();
      stop({});
    }
    {
      const std::lock_guard lock(queue_mutex_);
      closed_ = true;
    }
    has_work_.notify_all();
    for (std::thread& job : jobs_) job.join();
    if (failure) std::rethrow_exception(failure);
    return early_end_;
  }

 private:
  void hand_over(Batch batch) {
    std::unique_lock lock(queue_mutex_);
    if (jobs_.empty()) start_ = Clock::now();
    const bool backed_up = queue_.size() >= kQueuedBatches;
    if (jobs_.empty() || (backed_up && std::ssize(jobs_) < options_.jobs)) {
      jobs_.emplace_back([this] { work(); });
    }
    if (backed_up)
      has_room_.wait(lock, [&] { return stopped_ || queue_.size() <= kQueuedBatches / 2; });
    if (stopped_) throw Stopped();
    queue_.push_back(std::move(batch));
    has_work_.notify_one();
  }

  // Empty if there is none.
  Batch take(bool wait) {
    std::unique_lock lock(queue_mutex_);
    if (wait) has_work_.wait(lock, [&] { return stopped_ || closed_ || !queue_.empty(); });
    if (queue_.empty()) return {};
    Batch batch = std::move(queue_.front());
    queue_.pop_front();
    if (queue_.size() <= kQueuedBatches / 2) has_room_.notify_one();
    return batch;
  }

  void work() try {
    Examiner examiner(examination_);
    while (!stopped_) {
      Batch batch = take(/*wait=*/examiner.idle());
      if (batch.empty() && examiner.idle()) return;
      if (batch.empty()) report(examiner.next());
      for (Case& test : batch) {
        if (stopped_) return;
        examiner.submit(std::move(test));
        while (examiner.full() && !stopped_) report(examiner.next());
      }
    }
  } catch (const std::exception& error) {
    stop({error.what()});
  }

  void report(Outcome outcome) {
    const bool found = is_finding(outcome.verdict);
    {
      const std::lock_guard lock(record_mutex_);
      if (stopped_) return;
      record_(outcome);
      if (found && options_.fail_fast) stop({"stopped at the first finding", /*as_asked=*/true});
    }
    if (interrupted()) throw Interrupted();
    if (options_.budget &&
        std::chrono::duration<double>(Clock::now() - start_).count() > *options_.budget) {
      stop({"the budget is spent", /*as_asked=*/true});
    }
  }

  void stop(EarlyEnd end) {
    const std::lock_guard lock(queue_mutex_);
    if (!stopped_.exchange(true)) early_end_ = std::move(end);
    has_room_.notify_all();
    has_work_.notify_all();
  }

  Examination& examination_;
  const RunOptions& options_;
  const std::function<void(Outcome&)>& record_;
  std::mutex record_mutex_;

  std::mutex queue_mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_room_;
  std::deque<Batch> queue_;
  bool closed_ = false;
  std::atomic<bool> stopped_ = false;
  std::optional<EarlyEnd> early_end_;
  Clock::time_point start_;
  std::vector<std::thread> jobs_;
};

}  // namespace

std::optional<EarlyEnd> run_cases(Examination& examination, const CaseSource& source,
                                  const RunOptions& options,
                                  const std::function<void(Outcome&)>& record) {
  return Run(examination, options, record).over(source);
}

}  // namespace stridewise::conformance
