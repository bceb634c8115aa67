#include "conformance/judge/judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "conformance/judge/compare.h"
#include "conformance/judge/evidence.h"
#include "conformance/judge/random_fills.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

using End = Judgement::End;

constexpr Aspects kWording{Aspect::ErrorTypes, Aspect::Messages};

std::string error_text(const ErrorEntry& error) {
  return fmt::format("{}: {}", error.type, error.message.substr(0, error.message.find('\n')));
}

// The functions that judge a step return whether later steps are still evidence.
class Judge {
 public:
  Judge(const Case& test, const Truth& truth, const Answer& answer, const Claims& claims)
      : test_(test),
        truth_(truth),
        answer_(answer),
        claims_(claims),
        claimed_(judged_aspects(claims)),
        evidence_(test, claimed_.contains(Aspect::Aliasing)) {}

  Judgement run() && {
    if (answer_.unsupported) {
      stop(End::Unsupported, *answer_.unsupported);
    } else if (answer_.steps.size() != test_.steps.size()) {
      blame_adapter(fmt::format("the answer has {} steps, but the case has {}",
                                answer_.steps.size(), test_.steps.size()));
    } else {
      while (at_ < test_.steps.size() && judge_step()) ++at_;
      judgement_.steps_judged = at_;
      if (at_ == test_.steps.size()) judge_storages();
    }
    return std::move(judgement_);
  }

 private:
  const Step& step() const { return test_.steps[at_]; }
  const StepTruth& truth() const { return truth_.steps[at_]; }
  const Entry& expected() const { return truth().entry; }
  const Entry& actual() const { return answer_.steps[at_]; }

  bool judge_step() {
    if (std::holds_alternative<SkippedEntry>(expected())) return true;
    if (const auto* beyond = std::get_if<UnsupportedEntry>(&expected())) {
      return stop(End::NoEvidence, beyond->reason);
    }
    if (const auto* declined = std::get_if<UnsupportedEntry>(&actual())) {
      // A second look is a bonus, and changes nothing.
      return looks_again(step()) || stop(End::Unsupported, declined->reason);
    }
    if (const auto* broken = std::get_if<AdapterErrorEntry>(&actual())) {
      blame(FaultKind::AdapterError, broken->message);
      return false;
    }
    const bool observed = !test_.observe || std::ranges::count(*test_.observe, step().name) > 0;
    const bool described = !std::holds_alternative<UnobservedEntry>(actual());
    if (std::holds_alternative<SkippedEntry>(actual()) || (observed && !described)) {
      return blame_adapter(fmt::format("step {} is answered \"{}\", but it had to be described",
                                       at_ + 1, kind_of(actual())));
    }

    free_ = evidence_.in_doubt(step(), truth());
    if (free_.contains(Aspect::Shape)) {
      return stop(End::NoEvidence, "the step depends on a layout that may differ");
    }
    if (claims_.profile == Profile::Universal) free_ = free_ | truth().left_to_conventions();
    if (std::holds_alternative<ErrorEntry>(expected())) return judge_invalid_call();
    if (const auto* error = std::get_if<ErrorEntry>(&actual())) return judge_refusal(*error);
    if (!described) return assume_result();
    if (const Difference difference = shape_difference(expected(), actual(), claims_.profile)) {
      if (free_.contains(Aspect::Shape)) return stop(End::NoEvidence, "the shape is a convention");
      blame_result(FaultKind::Shape, *difference);
      return false;
    }
    judgement_.compared.insert(Aspect::Shape);
    return step().op->effect == Effect::Query ? judge_query() : judge_result();
  }

  bool judge_invalid_call() {
    const auto& wanted = std::get<ErrorEntry>(expected());
    const Rule* rule = truth().refusing_rule();
    // With no rule behind it, the error is the reference's own lack of memory.
    if (rule == nullptr) return stop(End::NoEvidence, wanted.message);
    if (claims_.profile == Profile::Universal && rule->scope == Scope::Convention) {
      free_.insert(Aspect::Refusals);
    }
    if (rule->error.ours || truth().is_extension()) free_ = free_ | kWording;
    const bool must_refuse = judges(Aspect::Refusals);
    const auto* got = std::get_if<ErrorEntry>(&actual());
    if (got == nullptr) {
      if (!must_refuse) return stop(End::NoEvidence, "the call need not be refused");
      blame(FaultKind::Accepted, "accepted, but it must raise " + error_text(wanted));
      return false;
    }
    if (judges(Aspect::ErrorTypes) && got->type != wanted.type) {
      blame(FaultKind::ErrorTypes, fmt::format("expected {}, got {}", wanted.type, got->type));
    } else if (judges(Aspect::Messages) && !same_message(wanted.message, got->message)) {
      blame(FaultKind::Messages, "the error has another text");
    }
    return true;
  }

  bool judge_refusal(const ErrorEntry& error) {
    if (truth().is_extension()) return stop(End::Unsupported, error_text(error));
    if (free_.contains(Aspect::Refusals)) return stop(End::NoEvidence, "the call may be refused");
    if (const auto writer = writer_seen_again(); writer && was_refused(*writer)) {
      blame(FaultKind::Shape, "its destination is broken afterwards: " + error_text(error), writer);
    } else {
      blame(FaultKind::Refused, "refused a valid call with " + error_text(error));
    }
    return false;
  }

  // The answer is about the layout, so an implementation with no values gives one too.
  bool judge_query() {
    const bool conventional =
        claims_.profile == Profile::Universal && !truth().left_to_conventions().empty();
    if (conventional || free_.contains(Aspect::Values)) return true;
    if ((claimed_ & (kDecidesStrides | Aspects{Aspect::Values})).empty()) return true;
    judgement_.compared.insert(Aspect::Values);
    if (const Difference difference = values_difference(expected(), actual())) {
      blame(FaultKind::Values, *difference);
    }
    return true;
  }

  bool judge_result() {
    const Difference aliasing = aliasing_difference(expected(), actual());
    const Difference all_strides = all_strides_difference(expected(), actual());
    const Difference strides =
        all_strides ? significant_strides_difference(expected(), actual()) : std::nullopt;
    const std::string aliases = !claimed_.contains(Aspect::Aliasing) ? possible_base()
                                : aliasing ? aliases_of(actual()).value_or("")
                                           : "";
    Agreement agreement{.aliasing = !aliasing && claimed_.contains(Aspect::Aliasing),
                        .values = !free_.contains(Aspect::Values),
                        .aliases = aliases};
    if (all_strides) agreement.layout = strides ? LayoutMatch::Unknown : LayoutMatch::Significant;

    if (const Difference difference = judge_values(agreement)) {
      // A tensor that has left its storage was not spoiled by a write to that storage.
      if (aliasing && aliases_of(actual()) && (claimed_ - free_).contains(Aspect::Aliasing)) {
        blame(FaultKind::Values, *difference);
      } else {
        blame_result(FaultKind::Values, *difference);
      }
      return false;
    }
    // A copy where a view was allowed, or the reverse, has other strides too.
    if (aliasing && aliases_of(actual()) && free_.contains(Aspect::Aliasing)) {
      free_ = free_ | kDecidesStrides;
    }
    if (strides && free_.contains(Aspect::Strides)) free_.insert(Aspect::AllStrides);
    if (judges(Aspect::Aliasing) && aliasing) {
      blame(FaultKind::Aliasing, *aliasing);
    } else if (judges(Aspect::Strides) && strides) {
      blame_result(FaultKind::Strides, *strides);
    } else if (judges(Aspect::AllStrides) && all_strides) {
      blame_result(FaultKind::AllStrides, *all_strides);
    }
    evidence_.record(step(), truth(), agreement);
    return true;
  }

  // Where only a convention makes the result a copy, another library may give a view of `self`.
  std::string possible_base() const {
    const std::string* self = step().op->find("self") ? step().get<std::string>("self") : nullptr;
    const bool may_be_view = self != nullptr && destination_of(step()) == nullptr &&
                             claims_.profile == Profile::Universal &&
                             truth().left_to_conventions().contains(Aspect::Aliasing);
    return may_be_view ? *self : "";
  }

  Difference judge_values(Agreement& agreement) {
    if (!claimed_.contains(Aspect::Values)) return std::nullopt;
    if (const std::optional<Generator> generator = generator_of(step())) {
      // That generator fills in memory order, so other strides move its numbers.
      const bool moved = generator == Generator::Mt19937 &&
                         agreement.layout == LayoutMatch::Unknown && reports_strides(actual());
      if (moved || !agreement.values || !claims_.generators.contains(*generator)) {
        agreement.values = false;
        judgement_.compared.insert(Aspect::Values);
        return random_fills_.check(step(), expected(), actual());
      }
    }
    return judges(Aspect::Values) ? values_difference(expected(), actual()) : std::nullopt;
  }

  // A step that is not described is taken to be right wherever it would have been judged.
  bool assume_result() {
    if (free_.contains(Aspect::Shape)) return stop(End::NoEvidence, "the shape is a convention");
    const Aspects binding = claimed_ - free_;
    const std::optional<Generator> generator = generator_of(step());
    Agreement agreement{.layout = LayoutMatch::Unknown,
                        .aliasing = binding.contains(Aspect::Aliasing),
                        .values = binding.contains(Aspect::Values) &&
                                  (!generator || claims_.generators.contains(*generator))};
    const std::string base = possible_base();
    agreement.aliases = base;
    if (binding.contains(Aspect::Strides)) agreement.layout = LayoutMatch::Significant;
    if (binding.contains(Aspect::AllStrides)) agreement.layout = LayoutMatch::Exact;
    evidence_.record(step(), truth(), agreement);
    return true;
  }

  void judge_storages() {
    if (!claimed_.contains(Aspect::Values) || !claimed_.contains(Aspect::Aliasing)) return;
    for (const auto& storage : truth_.storages) {
      const std::string& name = storage.first;
      if (test_.steps.empty() || !evidence_.storage_is_evidence(name)) continue;
      const auto got = std::ranges::find_if(answer_.storages,
                                            [&](const auto& other) { return other.first == name; });
      // How far a storage grows is PyTorch's choice.
      const bool may_be_resized =
          claims_.profile == Profile::Universal &&
          std::ranges::find(test_.inputs, name, &Input::name)->storage != storage.second.size();
      const Difference difference =
          got == answer_.storages.end()
              ? "the answer leaves it out"
              : storage_difference(storage.second, got->second, may_be_resized);
      if (!difference) continue;
      blame(FaultKind::Values, fmt::format("the storage of {} at the end: {}", name, *difference),
            last_writer(name).value_or(step_under_test(test_)))
          .storage = name;
      return;
    }
  }

  // The last step so far that was told to write where `name` lies, or else that moved any data,
  // since `name` was made.
  std::optional<std::size_t> last_writer(const std::string& name) const {
    std::optional<std::size_t> mover;
    for (std::size_t i = at_; i-- > 0 && test_.steps[i].name != name;) {
      if (std::holds_alternative<SkippedEntry>(truth_.steps[i].entry)) continue;
      const std::string* destination = destination_of(test_.steps[i]);
      if (destination != nullptr && evidence_.may_share_storage(*destination, name)) return i;
      if (!mover && test_.steps[i].op->effect > Effect::View) mover = i;
    }
    return mover;
  }

  // If this step is a second look, the step that last wrote where it looks.
  std::optional<std::size_t> writer_seen_again() const {
    if (step().op != &ops::alias) return std::nullopt;
    return last_writer(*step().get<std::string>("self"));
  }

  bool was_refused(std::size_t write) const {
    return destination_of(test_.steps[write]) != nullptr &&
           truth_.steps[write].refusing_rule() != nullptr;
  }

  // What a second look shows was done by a write: any for values, a refused one for the layout.
  void blame_result(FaultKind kind, const std::string& detail) {
    const auto writer = writer_seen_again();
    if (writer && (kind == FaultKind::Values || was_refused(*writer))) {
      blame(kind, fmt::format("{} afterwards: {}", *step().get<std::string>("self"), detail),
            writer);
    } else {
      blame(kind, detail);
    }
  }

  bool judges(Aspect aspect) {
    if (!(claimed_ - free_).contains(aspect)) return false;
    judgement_.compared.insert(aspect);
    return true;
  }

  Fault& blame(FaultKind kind, std::string detail, std::optional<std::size_t> culprit = {}) {
    const std::size_t blamed = culprit.value_or(at_);
    const std::optional<Aspect> aspect = aspect_of(kind);
    if (aspect) judgement_.compared.insert(*aspect);
    return judgement_.faults.emplace_back(
        Fault{.kind = kind,
              .step = blamed,
              .op = test_.steps[blamed].op,
              .rule = aspect ? truth_.steps[blamed].rule_for(*aspect) : nullptr,
              .detail = std::move(detail),
              .seen_at = at_});
  }

  bool blame_adapter(std::string detail) {
    judgement_.faults.push_back({.kind = FaultKind::AdapterError,
                                 .step = at_,
                                 .detail = std::move(detail),
                                 .seen_at = at_});
    return false;
  }

  bool stop(End end, std::string reason) {
    judgement_.end = end;
    judgement_.reason = std::move(reason);
    return false;
  }

  const Case& test_;
  const Truth& truth_;
  const Answer& answer_;
  const Claims& claims_;
  Aspects claimed_;
  Evidence evidence_;
  RandomFills random_fills_;
  Judgement judgement_;
  std::size_t at_ = 0;
  Aspects free_;  // What the implementation may choose in this step.
};

}  // namespace

Aspects judged_aspects(const Claims& claims) {
  const Aspects aspects = claims.aspects | Aspects{Aspect::Shape};
  return claims.profile == Profile::Universal ? aspects - kWording : aspects;
}

Judgement judge(const Case& test, const Truth& truth, const Answer& answer, const Claims& claims) {
  if (truth.unsupported) return {.end = End::NoEvidence, .reason = *truth.unsupported};
  return Judge(test, truth, answer, claims).run();
}

}  // namespace stridewise::conformance
