#include "optimized/views/views.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "conformance/case_builder.h"
#include "conformance/execute.h"
#include "conformance/judge/judge.h"
#include "conformance/notation.h"
#include "conformance/suite/views/arguments.h"
#include "optimized/backend.h"
#include "optimized/cpu/device.h"
#include "reference/views/views.h"
#include "spec/ops.h"
#include "spec/rules/views/result.h"

namespace stridewise::optimized {
namespace {

using namespace conformance;

// Most layouts are too tangled for any view but the trivial ones, so each property takes many.
constexpr int kRounds = 20;

Backend& backend() {
  static const auto kBackend = make_backend(built_in_claims("optimized"), cpu::make_device());
  return *kBackend;
}

int64_t between(int64_t low, int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

int64_t any_number() {
  if (between(0, 7) < 7) return between(-3, 4);
  return *rc::gen::element<int64_t>(INT64_MAX, INT64_MAX - 1, INT64_MIN, INT64_MAX / 2 + 1,
                                    int64_t{1} << 32, -(int64_t{1} << 32));
}

// Strides that address nothing may be as large as int64 allows.
Layout any_layout() {
  Layout layout{.sizes = Dims(between(0, 4)), .offset = between(0, 4)};
  for (int64_t& size : layout.sizes) size = between(1, 16) == 16 ? 0 : between(1, 4);
  layout.strides = row_major(layout.sizes).strides;
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    if (between(0, 2) < 2) continue;
    const bool idle = layout.sizes[dim] == 1 || layout.empty();
    layout.strides[dim] = idle ? any_number() & INT64_MAX : between(0, 9);
  }
  return layout;
}

Operand any_operand(const Param& param) {
  if (!param.required() && between(0, 3) == 0) return {};
  if (param.type == ParamType::DType) return *rc::gen::elementOf(kDTypes);
  if (param.type == ParamType::Int || (param.type == ParamType::IntOrInts && between(0, 1) == 0)) {
    return any_number();
  }
  Dims list(between(0, 4));
  std::ranges::generate(list, any_number);
  return list;
}

// Either arguments that fit `self`, or any at all.
views::Operands any_arguments(const Op& op, const Tensor& self) {
  Rng rng(between(0, INT32_MAX));
  if (between(0, 2) > 0) return views::random_arguments(rng, op, self);
  views::Operands operands;
  for (std::size_t i = 1; i < op.params.size(); ++i) operands.push_back(any_operand(op.params[i]));
  return operands;
}

bool is_sound(const Tensor& tensor) {
  const auto natural = [](int64_t number) { return number >= 0; };
  const Layout& layout = tensor.layout;
  return std::ranges::all_of(layout.sizes, natural) &&
         std::ranges::all_of(layout.strides, natural) && layout.offset >= 0 &&
         checked_numel(layout.sizes) &&
         storage_needed(layout).value_or(INT64_MAX) <=
             tensor.storage->size() / element_size(tensor.dtype);
}

// Up to three views, each of the last one that was accepted.
Case any_chain() {
  Case test{.inputs = {make_input(*rc::gen::elementOf(kDTypes), any_layout())}};
  std::string self = test.inputs[0].name = "x";
  Execution execution(backend(), test.inputs, test.preserve);
  for (int64_t left = between(1, 3); left > 0; --left) {
    const Op& op = *views::tensor_ops()[between(0, std::ssize(views::tensor_ops()) - 1)];
    views::Operands operands = any_arguments(op, std::get<Tensor>(*execution.find(self)));
    operands.insert(operands.begin(), self);
    Step step = make_step(op, std::move(operands));
    step.name = "y" + std::to_string(left);
    execution.run(step, /*observed=*/false);
    const auto* result = std::get_if<Tensor>(execution.latest());
    if (result != nullptr) RC_ASSERT(is_sound(*result));
    if (result != nullptr && result->numel() > 1000) break;
    if (result != nullptr) self = step.name;
    test.steps.push_back(std::move(step));
  }
  return test;
}

TEST(Views, AgreeWithTheReferenceOnAnyChain) {
  EXPECT_TRUE(rc::check([] {
    for (int round = 0; round < kRounds; ++round) {
      const Case test = any_chain();
      const Judgement judgement =
          judge(test, truth_of(test), execute(backend(), test), backend().claims());
      if (!judgement.faults.empty()) {
        RC_FAIL(to_notation(test) + ": " + judgement.faults.front().detail);
      }
    }
  }));
}

TEST(Views, AlgebraFindsTheViewThatEnumerationFinds) {
  EXPECT_TRUE(rc::check([] {
    const Layout input = any_layout();
    for (const Dims& sizes : views::small_shapes(input.numel())) {
      if (view_layout(input, sizes) != reference::view_layout(input, sizes)) {
        RC_FAIL(to_string(input) + " as " + to_string(sizes));
      }
    }
  }));
}

Tensor one_byte() { return {DType::UInt8, {}, backend().allocate(1)}; }

TEST(Views, NeedNoEnumeration) {
  const int64_t side = int64_t{1} << 30;
  const Tensor vast = expand(one_byte(), {side, side, 4});
  EXPECT_EQ(view(vast, {2, -1}).layout, (Layout{{2, 2 * side * side}, {0, 0}}));
}

TEST(Views, PastTheLimitsAreUnsupported) {
  const Tensor deepest = view(one_byte(), Dims(kMaxRank, 1));
  EXPECT_THROW(unsqueeze(deepest, 0), Unsupported);
  EXPECT_THROW(unfold(deepest, 0, 1, 1), Unsupported);
  EXPECT_THROW(view(deepest, Dims(kMaxRank + 1, 1)), Unsupported);
  EXPECT_THROW(expand(deepest, Dims(kMaxRank + 1, 1)), Unsupported);

  const Tensor row = expand(one_byte(), {spec::kMaxListLength + 1});
  EXPECT_THROW(unbind(row, 0), Unsupported);
  EXPECT_THROW(split(row, int64_t{1}, 0), Unsupported);
  EXPECT_THROW(chunk(narrow(row, 0, 0, 0), INT64_MAX, 0), Unsupported);
}

}  // namespace
}  // namespace stridewise::optimized
