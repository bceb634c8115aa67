// Whole runs, on back ends in this process. cli/test_check.py runs adapters.
#include <gmock/gmock.h>

#include <deque>
#include <set>

#include "conformance/judge/truth.h"
#include "conformance/notation.h"
#include "conformance/run/check_backend.h"
#include "conformance/run/runner.h"
#include "optimized/backend.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

// The optimized back end as if on a device: the host holds only handles, and the one way to their
// bytes is a transfer.
class Remote : public Backend {
 public:
  Remote() : Backend(optimized::make_backend()->claims()) {}

  StoragePtr allocate(int64_t size) override { return handle_of(far_->allocate(size)); }

  Value call(const Op& op, std::span<const Argument> arguments) override {
    // A tensor that is passed twice stays one tensor, as `out` may be an operand.
    std::map<const Value*, Value> far_values;
    const auto far_of = [](const StoragePtr& handle) { return dynamic_cast<Handle&>(*handle).far; };
    const auto send = [&](const Value*& value) {
      value = &far_values.try_emplace(value, with_storages(*value, far_of)).first->second;
    };
    std::vector<Argument> sent(arguments.begin(), arguments.end());
    for (Argument& argument : sent) {
      if (auto* one = std::get_if<const Value*>(&argument)) send(*one);
      if (auto* many = std::get_if<std::vector<const Value*>>(&argument)) {
        std::ranges::for_each(*many, send);
      }
    }
    return with_storages(far_->call(op, sent), [this](const auto& far) { return handle_of(far); });
  }

 private:
  struct Handle final : Storage {
    int64_t size() const override { return far->size(); }
    void upload(int64_t at, std::span<const std::byte> bytes) override { far->upload(at, bytes); }
    void download(int64_t at, std::span<std::byte> bytes) const override {
      far->download(at, bytes);
    }
    void grow(int64_t size) override { far->grow(size); }

    StoragePtr far;
  };

  static Value with_storages(Value value, const std::function<StoragePtr(const StoragePtr&)>& map) {
    if (auto* dense = std::get_if<Tensor>(&value)) dense->storage = map(dense->storage);
    if (auto* strided = std::get_if<StridedNested>(&value))
      strided->storage = map(strided->storage);
    if (auto* jagged = std::get_if<Jagged>(&value)) {
      jagged->values.storage = map(jagged->values.storage);
    }
    if (auto* list = std::get_if<TensorList>(&value)) {
      for (Tensor& item : *list) item.storage = map(item.storage);
    }
    return value;
  }

  StoragePtr handle_of(const StoragePtr& far) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Handle> handle = handles_[far.get()].lock();
    if (!handle) {
      handles_[far.get()] = handle = std::make_shared<Handle>();
      handle->far = far;
    }
    return handle;
  }

  std::unique_ptr<Backend> far_ = optimized::make_backend();
  std::mutex mutex_;
  std::map<const Storage*, std::weak_ptr<Handle>> handles_;
};

class IgnoresTheOffset final : public Remote {
  Value call(const Op& op, std::span<const Argument> arguments) override {
    Value result = Remote::call(op, arguments);
    if (&op == &ops::transpose && std::holds_alternative<Tensor>(result)) {
      std::get<Tensor>(result).layout.offset = 0;
    }
    return result;
  }
};

// A fortieth of the suite, made once.
const CaseSource& sample() {
  static const CaseSource source = [] {
    std::vector<Case> cases;
    filtered(suite_source(), [](const Case& test) { return Shard{1, 40}.takes(test); })(
        [&](Case&& test) { cases.push_back(std::move(test)); });
    return [cases](const CaseVisitor& visit) {
      for (const Case& test : cases) visit(Case(test));
    };
  }();
  return source;
}

TEST(Run, ABackendWhoseMemoryTheHostCannotReadPasses) {
  const auto target = make_target(std::make_shared<Remote>());
  Examination examination(*target);
  int64_t passed = 0;
  const auto early_end = run_cases(examination, sample(), {.jobs = 2}, [&](const Outcome& outcome) {
    EXPECT_FALSE(outcome.fault) << to_notation(outcome.test) << ": " << outcome.fault->detail;
    passed += outcome.verdict == Verdict::Passed ? 1 : 0;
  });
  EXPECT_FALSE(early_end);
  EXPECT_GT(passed, count_cases(sample()) * 99 / 100);
}

TEST(Run, AFaultFailsTheTestOfItsOp) {
  const OpReport report =
      check_backend(std::make_shared<IgnoresTheOffset>(), ops::transpose, {.quick = true});
  EXPECT_TRUE(report.failed);
  EXPECT_THAT(report.text, testing::HasSubstr("transpose gives wrong values"));
}

TEST(Run, AWrongResultThatIsTooBigToListIsStillJudged) {
  const std::shared_ptr<Backend> backend = optimized::make_backend();
  backend->implement(ops::expand, [](const Tensor& self, const Dims& /*size*/) {
    return self.with({{int64_t{1} << 40}, {0}});
  });
  const auto target = make_target(backend);
  Examination examination(*target);
  const auto kind = [&](std::string_view text) {
    return Examiner(examination).examine(parse_notation(text)).fault.value().kind;
  };
  EXPECT_EQ(kind("(2).expand([3])"), FaultKind::Accepted);
  EXPECT_EQ(kind("(1).expand([3])"), FaultKind::Shape);
}

TEST(Run, AListedHangHoldsBackOnlyWhatItsEntryCovers) {
  const auto target = make_target(optimized::make_backend());
  Examination examination(*target, Aspects::all(),
                          {.entries = {{.ops = {&ops::neg},
                                        .kinds = {FaultKind::TimedOut},
                                        .conditions = {parse_condition("self.rank == 2", {})}}}});
  const auto hang = [&](std::string_view text) {
    Outcome outcome{.test = parse_notation(text)};
    prepare(outcome, examination.claims());
    conclude(outcome, {.mishap = Mishap{FaultKind::TimedOut}}, examination.claims(),
             examination.expected());
    for (int i = 0; i < 2; ++i) examination.charge(outcome, 30);
  };
  const auto verdict = [&](std::string_view text) {
    return Examiner(examination).examine(parse_notation(text)).verdict;
  };
  hang("(2,2).neg()");
  EXPECT_EQ(verdict("(3,3).neg()"), Verdict::NotJudged);
  EXPECT_EQ(verdict("(3).neg()"), Verdict::Passed);
  hang("(2).neg()");
  EXPECT_EQ(verdict("(3).neg()"), Verdict::NotJudged);
}

TEST(Selection, SamplesReachEveryRuleFirstAndABudgetLosesNoCase) {
  using Reached = std::set<std::pair<const Rule*, Firing::Outcome>>;
  const auto reached_by = [](const CaseSource& source, int64_t most_cases) {
    Reached reached;
    source([&](Case&& test) {
      if (most_cases-- <= 0) return;
      for (const auto& step : firings_of(test)) {
        for (const Firing& firing : step) reached.emplace(firing.rule, firing.outcome);
      }
    });
    return reached;
  };
  const Claims claims = optimized::make_backend()->claims();
  const Reached all = reached_by(sample(), INT64_MAX);
  const CaseSource quick = quick_sample(sample(), claims, 100);
  EXPECT_LT(count_cases(quick), count_cases(sample()) / 4);
  EXPECT_EQ(reached_by(quick, INT64_MAX), all);

  const CaseSource ordered = most_telling_first(sample(), claims);
  EXPECT_EQ(reached_by(ordered, std::ssize(all)), all);
  std::multiset<std::string> ids;
  std::multiset<std::string> ordered_ids;
  sample()([&](Case&& test) { ids.insert(test.id); });
  ordered([&](Case&& test) { ordered_ids.insert(test.id); });
  EXPECT_EQ(ordered_ids, ids);
}

}  // namespace
}  // namespace stridewise::conformance
