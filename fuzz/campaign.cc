#include "fuzz/campaign.h"

#include <fmt/core.h>
#include <rapidcheck/Random.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

#include "conformance/rng.h"
#include "conformance/run/interrupt.h"
#include "fuzz/minimize.h"
#include "fuzz/programs.h"

namespace stridewise::fuzz {
namespace {

using namespace conformance;

// One job writes a whole round with a fresh generator, which keeps memory flat and runs repeatable.
constexpr int64_t kRoundLength = 4096;

// Each try that crashes costs a restart, so one finding could take the whole of a short run.
std::chrono::seconds longest_shrink(const Campaign& campaign) {
  return std::chrono::seconds(
      std::lround(std::clamp(campaign.seconds.value_or(240) / 4, 15., 60.)));
}

Clock::time_point after(Clock::time_point start, std::optional<double> seconds) {
  constexpr double kTenYears = 3e8;
  const std::chrono::duration<double> wait(std::min(seconds.value_or(kTenYears), kTenYears));
  return start + std::chrono::duration_cast<Clock::duration>(wait);
}

class Run {
 public:
  Run(Examination& examination, const Campaign& campaign, const Observers& observers)
      : examination_(examination),
        campaign_(campaign),
        observers_(observers),
        deadline_(after(Clock::now(), campaign.seconds)),
        shrink_deadline_(after(deadline_, std::max(1.0, campaign.seconds.value_or(0) / 10))) {}

  std::optional<EarlyEnd> run() {
    std::vector<std::thread> others;
    guarded([&] {
      Examiner examiner(examination_);
      for (const Case& test : campaign_.corpus) {
        if (!ended_) report(examiner.examine(test));
      }
      for (int64_t job = 1; job < campaign_.jobs && job * kRoundLength < total(); ++job) {
        others.emplace_back([this] {
          guarded([this] {
            Examiner own(examination_);
            work(own);
          });
        });
      }
      work(examiner);
    });
    for (std::thread& job : others) job.join();
    return early_end_;
  }

 private:
  int64_t total() const { return campaign_.programs.value_or(INT64_MAX); }
  bool over() const { return ended_ || Clock::now() > deadline_; }

  template <class Work>
  void guarded(Work work) {
    try {
      work();
    } catch (const Interrupted& interruption) {
      end({interruption.what(), /*as_asked=*/true});
    } catch (const std::exception& error) {
      end({error.what()});
    }
  }

  void work(Examiner& examiner) {
    for (int64_t round = next_round_++; round * kRoundLength < total(); round = next_round_++) {
      const int64_t number = round * campaign_.shard.count + campaign_.shard.index - 1;
      const rc::Gen<Case> generator = programs(examination_.claims());
      rc::Random random(mix(campaign_.seed, number));
      for (int64_t i = 0; i < std::min(kRoundLength, total() - round * kRoundLength); ++i) {
        if (over()) return;
        Case program = generator(random.split()).value();
        program.id = fmt::format("fuzz/{}/{}", campaign_.seed, number * kRoundLength + i);
        examiner.submit(std::move(program));
        if (examiner.full()) collect(examiner, /*all=*/false);
      }
      collect(examiner, /*all=*/true);
    }
  }

  // Shrinking needs the examiner to itself, so a finding first drains it.
  void collect(Examiner& examiner, bool all) {
    std::vector<Outcome> findings;
    while (!examiner.idle() && (findings.empty() ? !over() && (all || examiner.full()) : true)) {
      Outcome outcome = examiner.next();
      if (!is_finding(outcome.verdict)) {
        report(outcome);
      } else if (const auto known = smallest_like(outcome)) {
        report(*known);
      } else {
        findings.push_back(std::move(outcome));
      }
    }
    for (Outcome& finding : findings) {
      finding = localize(examiner, std::move(finding));
      if (is_finding(finding.verdict)) finding = *shrunk(examiner, finding);
      report(finding);
    }
  }

  // A dead process does not say which step killed it, so any step like a known killer is blamed.
  std::shared_ptr<const Outcome> smallest_like(const Outcome& finding) {
    const std::lock_guard lock(mutex_);
    std::vector<FindingKey> keys{key_of(*finding.fault)};
    for (std::size_t i = 0; i < finding.truth.steps.size() && !aspect_of(keys[0].kind); ++i) {
      keys.push_back(key_of({.kind = keys[0].kind,
                             .op = finding.test.steps[i].op,
                             .rule = finding.truth.steps[i].rule_for(Aspect::Values)}));
    }
    for (const FindingKey& key : keys) {
      if (const auto found = smallest_.find(key); found != smallest_.end()) return found->second;
    }
    return nullptr;
  }

  std::shared_ptr<const Outcome> shrunk(Examiner& examiner, Outcome finding) {
    if (auto known = smallest_like(finding)) return known;
    // With no op to blame, the fault is in how the adapter speaks, which no smaller case explains.
    const bool has_case = finding.fault->op != nullptr;
    const auto deadline = std::min(shrink_deadline_, Clock::now() + longest_shrink(campaign_));
    auto smallest = std::make_shared<const Outcome>(
        has_case && !ended_ ? minimize(examiner, std::move(finding), deadline)
                            : std::move(finding));
    const std::lock_guard lock(mutex_);
    if (smallest_.try_emplace(key_of(*smallest->fault), smallest).second) {
      observers_.new_finding(*smallest);
    }
    return smallest;
  }

  void report(const Outcome& outcome) {
    {
      const std::lock_guard lock(mutex_);
      observers_.outcome(outcome);
    }
    if (campaign_.fail_fast && is_finding(outcome.verdict)) {
      end({"stopped at the first finding", /*as_asked=*/true});
    }
    if (interrupted()) throw Interrupted();
  }

  void end(EarlyEnd reason) {
    const std::lock_guard lock(mutex_);
    if (!ended_.exchange(true)) early_end_ = std::move(reason);
  }

  Examination& examination_;
  const Campaign& campaign_;
  const Observers& observers_;
  Clock::time_point deadline_;
  Clock::time_point shrink_deadline_;
  std::atomic<int64_t> next_round_ = 0;
  std::atomic<bool> ended_ = false;
  std::mutex mutex_;
  std::optional<EarlyEnd> early_end_;
  std::map<FindingKey, std::shared_ptr<const Outcome>> smallest_;
};

}  // namespace

std::optional<EarlyEnd> run_campaign(Examination& examination, const Campaign& campaign,
                                     const Observers& observers) {
  return Run(examination, campaign, observers).run();
}

}  // namespace stridewise::fuzz
