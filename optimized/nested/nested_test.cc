// Chains of nested ops, with any arguments, give what the reference gives.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "conformance/execute.h"
#include "conformance/judge/judge.h"
#include "conformance/notation.h"
#include "conformance/suite/nested/subjects.h"
#include "optimized/backend.h"
#include "spec/ops.h"

namespace stridewise::optimized {
namespace {

using conformance::Operand;
using conformance::nested::Kind;
using conformance::nested::prepend;
using conformance::nested::Subject;

// From [low, high], whatever size RapidCheck is at.
int64_t between(int64_t low, int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Dims list_of(int64_t count, int64_t low, int64_t high) {
  Dims numbers(count);
  for (int64_t& number : numbers) number = between(low, high);
  return numbers;
}

int64_t any_integer() {
  if (between(0, 15) < 15) return between(0, 3) < 3 ? between(0, 2) : between(-3, 4);
  return *rc::gen::element<int64_t>(INT64_MAX, INT64_MIN, int64_t{1} << 62, int64_t{1} << 32);
}

Subject any_subject(int64_t largest_batch, int64_t longest) {
  const DType dtype = *rc::gen::elementOf(kDTypes);
  const Dims lengths = list_of(between(0, largest_batch), 0, longest);
  const Dims regular = list_of(between(0, 3), between(0, 7) == 7 ? 0 : 1, 3);
  const Kind kind = *rc::gen::elementOf(conformance::nested::kKinds);
  return conformance::nested::plain_subject(kind, dtype, lengths, regular);
}

Operand any_operand(const Param& param, const Subject& subject) {
  if (!param.required() && between(0, 2) == 0) return {};
  switch (param.type) {
    case ParamType::Int:
      return any_integer();
    case ParamType::Ints:
      return prepend(subject.batch(),
                     prepend(between(-1, 0) == 0 ? 4 : -1, list_of(between(0, 3), -1, 4)));
    case ParamType::Bool:
      return between(0, 1) == 1;
    case ParamType::Scalar:
      return *rc::gen::element<Scalar>(int64_t{7}, -2.5, INT64_MAX);
    case ParamType::DType:
      return *rc::gen::elementOf(kDTypes);
    case ParamType::MemoryFormat:
      return *rc::gen::elementOf(enum_values<MemoryFormat>());
    default:
      return {};
  }
}

void assert_agrees(Subject subject) {
  static const std::unique_ptr<Backend> backend = make_backend();
  const conformance::Case test = std::move(subject.builder).finish();
  RC_LOG() << to_notation(test);
  const conformance::Judgement judgement =
      judge(test, truth_of(test), execute(*backend, test), backend->claims());
  if (!judgement.faults.empty()) RC_FAIL(judgement.faults[0].detail);
}

RC_GTEST_PROP(Nested, ChainsAgreeWithTheReference, ()) {
  static const std::vector<const Op*> kOps{
      &ops::select,          &ops::narrow,    &ops::slice,
      &ops::transpose,       &ops::unsqueeze, &ops::view,
      &ops::reshape,         &ops::unbind,    &ops::contiguous,
      &ops::clone,           &ops::to,        &ops::fill_,
      &ops::ones_like,       &ops::rand_like, &ops::is_contiguous,
      &ops::to_padded_tensor};
  Subject subject = any_subject(4, 4);
  std::vector<std::string> tensors{subject.name};
  for (int64_t left = between(1, 12); left > 0; --left) {
    const Op& op = **rc::gen::elementOf(kOps);
    std::vector<Operand> operands;
    for (std::size_t i = 1; i < op.params.size(); ++i) {
      operands.push_back(any_operand(op.params[i], subject));
    }
    subject.name = *rc::gen::elementOf(tensors);
    const std::string result = subject.call(op, std::move(operands));
    if (&op != &ops::unbind && &op != &ops::is_contiguous) tensors.push_back(result);
  }
  assert_agrees(std::move(subject));
}

// A view changes which of the ways to move rows is taken.
RC_GTEST_PROP(Nested, ViewsArePackedAndPaddedAsByTheReference, ()) {
  Subject subject = any_subject(12, 9);
  if (subject.rank() > 1) {
    const int64_t last = subject.rank() - 1;
    subject.name =
        subject.call(ops::slice, {between(0, last), between(0, 2), ops::kNone, between(1, 2)});
    subject.transpose(between(1, last), between(1, last));
  }
  Dims wider = subject.longest;
  for (int64_t& size : wider) size += between(0, 1);
  subject.call(ops::contiguous);
  subject.call(ops::to, {DType::Complex128, MemoryFormat::Contiguous});
  subject.call(ops::to_padded_tensor, {int64_t{7}});
  subject.call(ops::to_padded_tensor, {int64_t{7}, wider});
  subject.call(ops::fill_, {int64_t{7}});
  assert_agrees(std::move(subject));
}

RC_GTEST_PROP(Nested, RowRangesAgreeWithTheReference, ()) {
  const int64_t batch = between(0, 5);
  const int64_t width = between(0, 3);
  const Dims starts = list_of(batch, 0, between(0, width));
  Dims lengths;
  for (const int64_t start : starts) {
    lengths.push_back(width - start - between(0, 1) * between(0, width - start));
  }
  Subject subject;
  const Dims sizes = prepend(batch, prepend(width, list_of(between(0, 2), 0, 3)));
  subject.name = subject.builder.input(conformance::make_input(DType::Int16, row_major(sizes)));
  subject.call(ops::padded_to_jagged, {lengths});
  subject.name =
      subject.call(ops::nested_narrow,
                   {int64_t{1}, starts, lengths, *rc::gen::elementOf(enum_values<NestedLayout>())});
  subject.call(ops::contiguous);
  assert_agrees(std::move(subject));
}

}  // namespace
}  // namespace stridewise::optimized
