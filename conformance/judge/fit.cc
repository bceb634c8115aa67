#include "conformance/judge/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "conformance/case_builder.h"
#include "conformance/download.h"
#include "conformance/judge/compare.h"
#include "spec/ops.h"

namespace stridewise::conformance {
namespace {

// The most that is allocated for an implementation that does not claim sparse storages.
constexpr int64_t kMaxDenseBytes = kMaxListedElements * element_size(DType::Complex128);

bool is_plain(const Input& input) {
  return input.layout == row_major(input.layout.sizes) && input.storage == input.layout.numel();
}

// A chain of views that leads from a flat input to a layout.
class Route {
 public:
  Route(const Input& goal, const Claims& claims) : goal_(goal), claims_(claims), flat_(goal) {
    flat_.name = tip_ = goal.name + "_flat";
  }

  // False if the claimed views do not lead there.
  bool find() {
    const Layout& layout = goal_.layout;
    if (claims(ops::as_strided)) {
      add(ops::as_strided, {layout.sizes, layout.strides, layout.offset});
    } else {
      carve();
    }
    flat_.layout = row_major({flat_.storage});
    if (auto* listed = std::get_if<Listed>(&flat_.data)) {
      listed->bytes.resize(flat_.storage * element_size(flat_.dtype));
    }
    if (steps_.empty()) {
      flat_.name = goal_.name;
    } else {
      steps_.back().name = goal_.name;
    }
    return possible_;
  }

  const Input& flat() const { return flat_; }
  const std::vector<Step>& steps() const { return steps_; }

 private:
  // Cuts the last dimension into rows of the next largest stride, again and again.
  void carve() {
    const Layout& layout = goal_.layout;
    Dims order;
    for (int64_t dim = 0; dim < layout.rank(); ++dim) {
      if (layout.sizes[dim] > 1 && layout.strides[dim] > 0) order.push_back(dim);
    }
    std::ranges::stable_sort(order, std::greater(), [&](int64_t d) { return layout.strides[d]; });
    // How long a run each dimension needs, with those inside it.
    Dims reach(order.size() + 1, 1);
    for (std::size_t i = order.size(); i-- > 0;) {
      const int64_t stride = layout.strides[order[i]];
      reach[i] = (layout.sizes[order[i]] - 1) * stride + std::max(stride, reach[i + 1]);
    }
    flat_.storage = std::max(flat_.storage, layout.offset + reach[0]);
    sizes_ = {flat_.storage};
    keep_of_last(layout.offset, reach[0]);
    for (std::size_t i = 0; i < order.size(); ++i) {
      keep_of_last(0, reach[i]);
      split_last(layout.sizes[order[i]], layout.strides[order[i]]);
    }
    keep_of_last(0, 1);

    Dims sizes(sizes_.begin(), sizes_.end() - 1);
    for (int64_t dim = 0; dim < layout.rank(); ++dim) {
      if (std::ranges::count(order, dim) > 0) continue;
      order.push_back(dim);
      sizes.push_back(1);
    }
    reshape(sizes);
    put_in_place(order);
    if (sizes_ != layout.sizes) add(ops::expand, {layout.sizes});
  }

  void keep_of_last(int64_t start, int64_t length) {
    possible_ &= start + length <= sizes_.back();
    if (length == sizes_.back()) return;
    const int64_t dim = std::ssize(sizes_) - 1;
    if (claims(ops::slice)) {
      add(ops::slice, {dim, start, start + length});
    } else {
      add(ops::narrow, {dim, start, length});
    }
    sizes_.back() = length;
  }

  void split_last(int64_t rows, int64_t stride) {
    Dims sizes = sizes_;
    const int64_t window = sizes.back() - (rows - 1) * stride;
    sizes.back() = rows;
    if (window == stride) {
      sizes.push_back(stride);
      reshape(sizes);
    } else {
      add(ops::unfold, {std::ssize(sizes) - 1, window, stride});
      sizes.push_back(window);
      sizes_ = sizes;
    }
  }

  void reshape(const Dims& sizes) {
    if (sizes != sizes_) add(claims(ops::view) ? ops::view : ops::reshape, {sizes});
    sizes_ = sizes;
  }

  // Dimension i is to become dimension `order[i]`.
  void put_in_place(Dims order) {
    Dims from(order.size());
    for (int64_t i = 0; i < std::ssize(order); ++i) from[order[i]] = i;
    const bool at_once = claims(ops::permute);
    if (at_once && !std::ranges::is_sorted(order)) add(ops::permute, {from});
    for (int64_t i = 0; i < std::ssize(order); ++i) {
      while (order[i] != i) {
        const int64_t place = order[i];
        if (!at_once) add(ops::transpose, {i, place});
        std::swap(sizes_[i], sizes_[place]);
        std::swap(order[i], order[place]);
      }
    }
  }

  bool claims(const Op& op) const { return claims_.ops.contains(op.name); }

  void add(const Op& op, std::vector<Operand> operands) {
    possible_ &= claims(op);
    operands.insert(operands.begin(), tip_);
    steps_.push_back(make_step(op, std::move(operands)));
    steps_.back().name = tip_ = fmt::format("{}_{}", goal_.name, steps_.size());
  }

  const Input& goal_;
  const Claims& claims_;
  Input flat_;
  std::vector<Step> steps_;
  std::string tip_;
  Dims sizes_;
  bool possible_ = true;
};

std::optional<std::string> reach_through_views(Case& test, const Claims& claims) {
  std::vector<Input> inputs = test.inputs;
  std::vector<Step> steps;
  for (Input& input : inputs) {
    if (is_plain(input)) continue;
    if (std::holds_alternative<Sparse>(input.data)) return "strided inputs";
    if (input.layout.empty() && !claims.ops.contains(ops::as_strided.name)) {
      input = {.name = input.name, .dtype = input.dtype, .layout = row_major(input.layout.sizes)};
      continue;
    }
    Route route(input, claims);
    if (!route.find()) return "strided inputs";
    steps.insert(steps.end(), route.steps().begin(), route.steps().end());
    input = route.flat();
  }
  test.inputs = std::move(inputs);
  test.steps.insert(test.steps.begin(), steps.begin(), steps.end());
  return std::nullopt;
}

std::optional<std::string> unclaimed_dtype(DType dtype, const Claims& claims) {
  if (claims.dtypes.contains(dtype)) return std::nullopt;
  return fmt::format("the dtype {}", name_of(dtype));
}

// An exhaustive case makes many calls of its op on one input, and each of them is under test.
bool keeps_a_call_under_test(const Case& test, const std::vector<std::size_t>& dropped) {
  const std::size_t last = step_under_test(test);
  for (std::size_t i = 0; i <= last; ++i) {
    const Step& step = test.steps[i];
    if (step.op == test.steps[last].op && step.uses() == test.steps[last].uses() &&
        std::ranges::count(dropped, i) == 0) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> fit_to_claims(Case& test, const Claims& claims) {
  while (test.steps.size() > 1 && looks_again(test.steps.back()) &&
         !claims.ops.contains(ops::alias.name)) {
    test.steps.pop_back();
  }
  for (const Step& step : test.steps) {
    if (!claims.ops.contains(step.op->name)) return fmt::format("the op {}", step.op->name);
    if (!claims.preserve.contains(test.preserve) && step.op->find(ops::kEdition.name)) {
      return fmt::format("the {} edition", name_of(test.preserve));
    }
    if (const auto* dtype = step.get<DType>("dtype")) {
      if (auto unclaimed = unclaimed_dtype(*dtype, claims)) return unclaimed;
    }
  }
  for (const Input& input : test.inputs) {
    if (auto unclaimed = unclaimed_dtype(input.dtype, claims)) return unclaimed;
    if (std::holds_alternative<Sparse>(input.data) && !claims.features.contains(Feature::Sparse)) {
      return "sparse storages";
    }
  }
  // No step depends on the edition here.
  if (!claims.preserve.contains(test.preserve) && !claims.preserve.empty()) {
    test.preserve = *claims.preserve.begin();
  }
  if (!claims.features.contains(Feature::Observe)) test.observe.reset();
  return claims.inputs == Inputs::Contiguous ? reach_through_views(test, claims) : std::nullopt;
}

std::optional<std::string> unclaimed_result(const Truth& truth, const Claims& claims) {
  if (truth.largest_storage > kMaxDenseBytes && !claims.features.contains(Feature::Sparse)) {
    return "sparse storages";
  }
  for (const StepTruth& step : truth.steps) {
    if (parts_of(step.entry).empty()) continue;
    if (auto unclaimed = unclaimed_dtype(parts_of(step.entry).front().dtype, claims)) {
      return unclaimed;
    }
  }
  return std::nullopt;
}

bool drop_unjudged_refusals(Case& test, Truth& truth, const Claims& claims) {
  std::vector<std::size_t> dropped;
  std::vector<std::string> lost_names;
  const auto is_lost = [&](const std::string& name) {
    return std::ranges::count(lost_names, name) > 0;
  };
  for (std::size_t i = 0; i < test.steps.size(); ++i) {
    const Rule* rule = truth.steps[i].refusing_rule();
    const bool unjudged =
        rule != nullptr &&
        (!claims.aspects.contains(Aspect::Refusals) ||
         (claims.profile == Profile::Universal && rule->scope == Scope::Convention));
    if (unjudged || (!dropped.empty() && std::ranges::any_of(test.steps[i].uses(), is_lost))) {
      dropped.push_back(i);
      lost_names.push_back(test.steps[i].name);
    }
  }
  if (!dropped.empty() && !keeps_a_call_under_test(test, dropped)) return false;
  for (const std::size_t i : std::views::reverse(dropped)) {
    test.steps.erase(test.steps.begin() + static_cast<std::ptrdiff_t>(i));
    truth.steps.erase(truth.steps.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (test.observe) std::erase_if(*test.observe, is_lost);
  return true;
}

}  // namespace stridewise::conformance
