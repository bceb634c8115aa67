#include <fmt/core.h>

#include <functional>

#include "conformance/suite/views/families.h"
#include "conformance/suite/views/inputs.h"
#include "conformance/suite/views/program.h"
#include "spec/ops.h"

namespace stridewise::conformance::views {
namespace {

// The cases of one op.
class OpCases {
 public:
  OpCases(Suite& suite, const Op& op) : suite_(suite), op_(op) {}

  void add_single_calls() {
    for (const InputKind& kind : input_kinds()) add_calls(kind.name, kind.cases, kind.draw);
    for (const int64_t rank : {1, 2, 3, 4, 5, 6, 7, 8, 64}) {
      add_calls(fmt::format("empty/rank{}", rank), rank <= 4 ? 60 : 8,
                [rank](Rng& rng) { return empty_input(rng, rank); });
    }
    for (int64_t rank = 0; rank <= kMaxRank; ++rank) {
      add_calls(fmt::format("rank/{}", rank), rank <= 8 || rank == kMaxRank ? 8 : 1,
                [rank](Rng& rng) { return input_of_rank(rng, rank); });
    }
  }

  // A refused call must leave its input as it was.
  void add_spoilt_calls() {
    const auto spoilt = [this](Program::Change change) {
      return [this, change](Program& program, Rng& rng) {
        if (!program.apply_randomly(op_, change) && rng.one_in(4)) program.look_at_input();
        return true;
      };
    };
    if (op_.params.size() == 1 || op_.params[1].type == ParamType::DType) return;
    add("near-limit", 450, small_input, spoilt(nudge));
    add("extreme", 300, small_input, spoilt(make_extreme));
  }

  void add_chains() {
    add("then-write", 200, small_input, then(&Program::write));
    add("then-read", 200, small_input, then(&Program::read));
    add("channels-last", 70, channels_last_input, then(&Program::read_as_channels_last));
    add("misaligned/write", 12, misaligned_input, then(&Program::write));
    add("misaligned/read", 12, misaligned_input, then(&Program::read));
    add("huge/write", 6, huge_input, then(&Program::write));
    add("huge/read", 6, huge_input, then(&Program::read));
    add("huge/view", 6, huge_input, [this](Program& program, Rng&) { return view(program); });
    // A compiler may drop the copy, or take a view of it for another copy.
    add("of-copy", 40, small_input, [this](Program& program, Rng& rng) {
      program.copy_first();
      return then(&Program::write)(program, rng);
    });
    add("chain", 200, small_input, [this](Program& program, Rng& rng) {
      for (int64_t before = rng.between(1, 2); before > 0; --before) {
        if (!program.apply_any_view(op_.since)) return false;
      }
      if (!view(program) || (rng.one_in(3) && !program.apply_any_view(op_.since))) return false;
      rng.one_in(2) ? program.write() : program.read();
      return true;
    });
  }

 private:
  using DrawInput = std::function<Input(Rng&)>;
  // Returns whether the case is wanted.
  using AddSteps = std::function<bool(Program&, Rng&)>;

  bool view(Program& program) const { return program.apply_randomly(op_) && program.pick_item(); }

  AddSteps then(void (Program::*ending)()) const {
    return [this, ending](Program& program, Rng&) {
      if (!view(program)) return false;
      (program.*ending)();
      return true;
    };
  }

  // Where the op refuses most inputs of a kind, few of the refusals are kept.
  void add_calls(std::string_view kind, int64_t count, const DrawInput& input) {
    add(kind, count, input, [this](Program& program, Rng& rng) {
      return program.apply_randomly(op_) || &op_ == &ops::view || rng.one_in(3);
    });
  }

  // Each group has its own stream of numbers, so that a change to one leaves the others' ids alone.
  void add(std::string_view kind, int64_t count, const DrawInput& input, const AddSteps& steps) {
    const std::string group = fmt::format("{}/{}", op_.name, kind);
    std::uint64_t seed = 0;
    for (const char letter : group) seed = mix(seed, letter);
    Rng rng(seed);
    for (int64_t tries = 10 * count; count > 0 && tries > 0; --tries) {
      Program program(rng, input(rng));
      if (!steps(program, rng) || !program.usable()) continue;
      suite_.add(group, std::move(program).finish());
      --count;
    }
  }

  Suite& suite_;
  const Op& op_;
};

}  // namespace

void add_random_cases(Suite& suite) {
  std::vector<const Op*> all(tensor_ops().begin(), tensor_ops().end());
  all.push_back(&ops::item_at);
  for (const Op* op : all) {
    OpCases cases(suite, *op);
    cases.add_single_calls();
    cases.add_spoilt_calls();
    cases.add_chains();
  }
}

}  // namespace stridewise::conformance::views
