#include "fuzz/programs.h"

#include <rapidcheck/Random.h>
#include <rapidcheck/shrinkable/Create.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "conformance/case_builder.h"
#include "conformance/judge/evidence.h"
#include "fuzz/kernel_programs.h"
#include "fuzz/moves.h"
#include "fuzz/shrink.h"
#include "reference/backend.h"
#include "spec/ops.h"

namespace stridewise::fuzz {
namespace {

constexpr int kAttemptsPerStep = 4;
constexpr int kKernelRarity = 16;

// How often each rule has fired with each outcome, and a program that ends in each of the rare
// ones.
class Rarities {
 public:
  void note(const Draft& draft) {
    constexpr int64_t kRare = 16;
    for (const Firing& firing : draft.firings()) {
      if (firing.outcome == Firing::Outcome::Accepted) continue;
      const auto [slot, is_new] =
          positions_[firing.outcome == Firing::Outcome::Refused].try_emplace(firing.rule,
                                                                             seen_.size());
      Seen& seen = is_new ? seen_.emplace_back() : seen_[slot->second];
      if (++seen.count <= kRare && draft.scale() == kSmallScale) seen.program = draft.program();
    }
  }

  // The program of the rarest among a few; it may have no steps.
  Case draw(Rng& rng) const {
    constexpr int kRivals = 12;
    const Seen* rarest = nullptr;
    for (int i = 0; i < kRivals && !seen_.empty(); ++i) {
      const Seen& rival = seen_[rng.below(std::ssize(seen_))];
      if (rarest == nullptr || rival.count < rarest->count) rarest = &rival;
    }
    return rarest == nullptr ? Case{} : rarest->program;
  }

 private:
  struct Seen {
    int64_t count = 0;
    Case program;
  };

  // By whether the rule refused.
  std::array<std::unordered_map<const Rule*, std::size_t>, 2> positions_;
  std::vector<Seen> seen_;  // In the order of discovery, which no address decides.
};

class Writer {
 public:
  explicit Writer(Claims claims) : claims_(std::move(claims)) {
    if (claims_.dtypes.empty()) throw std::invalid_argument("it claims no known dtype");
    // A program always names an edition, though none of these ops will read it.
    if (claims_.preserve.empty()) {
      claims_.preserve = {Preserve::Permutation};
      for (const Op* op : all_ops()) {
        if (op->find(ops::kEdition.name)) claims_.ops.erase(std::string(op->name));
      }
    }
    for (const auto& family : {view_moves(), copy_moves(), nested_moves()}) {
      for (const Move& move : family) {
        if (claims_.ops.contains(move.op->name)) moves_[move.kind].push_back(move);
      }
    }
  }

  Case write(Rng rng) {
    if (rng.one_in(kKernelRarity)) {
      const int64_t scale = draw_kernel_scale(rng);
      Draft draft(*reference_, claims_, rng, rng.pick(claims_.preserve), scale);
      if (add_kernel_call(draft)) return std::move(draft).finish();
    }
    const Case stem = rng.one_in(4) ? rarities_.draw(rng) : Case{};
    const int64_t scale = stem.steps.empty() ? draw_scale(rng) : kSmallScale;
    Draft draft(*reference_, claims_, rng,
                stem.steps.empty() ? rng.pick(claims_.preserve) : stem.preserve, scale);
    if (stem.steps.empty()) {
      add_first_input(draft);
    } else {
      replay(draft, stem);
    }
    const int64_t steps = rng.between(1, scale > 16 * kSmallScale ? 3 : kMaxSteps);
    const auto length = [&] { return std::ssize(draft.program().steps); };
    const int64_t wanted = std::min(length() + steps, kMaxSteps);
    for (int64_t left = kAttemptsPerStep * kMaxSteps; left > 0 && !draft.spoilt(); --left) {
      if (length() >= wanted) break;
      add_step(draft);
    }
    Case program = std::move(draft).finish();
    // A partner's view may have taken the last place.
    program.steps.resize(std::min<std::size_t>(program.steps.size(), kMaxSteps));
    conformance::add_second_looks(program);
    return program;
  }

 private:
  void add_first_input(Draft& draft) const {
    Rng& rng = draft.rng();
    DType dtype = draw_dtype(draft);
    const Dims sizes = draw_sizes(rng, draft.scale());
    const bool far = claims_.features.contains(Feature::Sparse) &&
                     claims_.inputs == Inputs::Strided && draft.scale() == kSmallScale &&
                     numel(sizes) > 0 && rng.one_in(80);
    if (!far) {
      draft.add_input(dtype, sizes);
      return;
    }
    if (claims_.dtypes.contains(DType::UInt8) && rng.one_in(2)) dtype = DType::UInt8;
    // Past 2^31 or 2^32, counted in bytes: in elements too where those are narrow.
    Layout layout = conformance::random_layout(rng, sizes);
    const int64_t reach =
        (int64_t{1} << rng.between(31, 32)) / std::max<int64_t>(element_size(dtype) / 2, 1);
    const auto longest = std::ranges::max_element(layout.sizes);
    if (layout.numel() == 1 || rng.one_in(3)) {
      layout.offset += reach;
    } else {
      layout.strides[longest - layout.sizes.begin()] = reach / (*longest - 1) + rng.below(3);
    }
    draft.add_input(conformance::make_sparse_input(dtype, layout));
  }

  // The last step is often changed a little, to try the other side of its rule.
  void replay(Draft& draft, const Case& stem) {
    for (const Input& input : stem.inputs) draft.add_input(input);
    for (Step step : stem.steps) {
      const std::vector<std::string> uses = step.uses();
      if (step.name == stem.steps.back().name && !uses.empty() && draft.rng().one_in(2)) {
        break_one_operand(draft, Subject(uses[0], draft[uses[0]]), step);
      }
      if (!add(draft, std::move(step))) return;
    }
  }

  void add_step(Draft& draft) {
    Rng& rng = draft.rng();
    if (!draft.program().steps.empty() && rng.one_in(16)) return echo(draft);
    const std::string name = rng.one_in(3) ? rng.pick(draft.live()) : draft.live().back();
    const Subject subject(name, draft[name]);
    const std::vector<Move>& moves = moves_[subject.kind];
    if (moves.empty()) return;
    Move move = rng.pick(moves);
    // The same op twice in a row is what libraries fuse.
    if (!draft.program().steps.empty() && rng.one_in(8)) {
      const auto same = std::ranges::find(moves, draft.program().steps.back().op, &Move::op);
      if (same != moves.end()) move = *same;
    }
    Operands operands = move.draw(draft, subject);
    if (!operands) return;
    Step step = conformance::make_step(*move.op, std::move(*operands));
    if (rng.one_in(10)) break_one_operand(draft, subject, step);
    add(draft, std::move(step));
  }

  // Makes an earlier call again, most often after a write to its operand, which a cache may miss.
  void echo(Draft& draft) {
    Rng& rng = draft.rng();
    Step step = rng.pick(draft.program().steps);
    step.name.clear();
    const std::vector<std::string> uses = step.uses();
    if (!uses.empty() && claims_.ops.contains(ops::fill_.name) && !rng.one_in(4)) {
      const Subject operand(uses[0], draft[uses[0]]);
      if (operand.kind == Subject::Kind::List) return;
      add(draft, conformance::make_step(ops::fill_, {uses[0], draw_scalar(rng, operand.dtype)}));
    }
    add(draft, std::move(step));
  }

  bool add(Draft& draft, Step step) {
    // Growing a sparse storage would copy gigabytes.
    const bool may_grow = step.op->may_resize() && conformance::destination_of(step) != nullptr;
    if ((may_grow && draft.has_sparse_input()) || !draft.add_step(std::move(step))) return false;
    rarities_.note(draft);
    return true;
  }

  Claims claims_;
  std::unique_ptr<Backend> reference_ = reference::make_backend();
  std::map<Subject::Kind, std::vector<Move>> moves_;
  Rarities rarities_;
};

}  // namespace

rc::Gen<Case> programs(const Claims& claims) {
  return [writer = std::make_shared<Writer>(claims)](rc::Random random, int /*size*/) {
    return shrinkable(writer->write(Rng(random.next())));
  };
}

}  // namespace stridewise::fuzz
