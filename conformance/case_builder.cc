#include "conformance/case_builder.h"

#include <algorithm>
#include <stdexcept>

#include "reference/elements.h"
#include "spec/ops.h"

namespace stridewise::conformance {

Input make_input(DType dtype, Layout layout, int64_t slack) {
  const int64_t storage = storage_needed(layout).value_or(0) + slack;
  return {.dtype = dtype, .layout = std::move(layout), .storage = storage, .data = Scrambled{}};
}

Input make_sparse_input(DType dtype, Layout layout) {
  Input input = make_input(dtype, std::move(layout), 1);
  Sparse sparse;
  for (const int64_t address : reference::addresses(input.layout)) {
    // An address cut to 31 or 32 bits then meets data that is known, and different.
    for (const int64_t near : {address, address + 1, address & INT32_MAX, address & UINT32_MAX}) {
      sparse.elements[near];
    }
  }
  const auto bytes = initial_bytes(make_input(dtype, row_major({std::ssize(sparse.elements)})));
  const std::byte* next = bytes.data();
  for (auto& [address, element] : sparse.elements) {
    std::memcpy(element.bytes.data(), next, element_size(dtype));
    next += element_size(dtype);
  }
  input.data = std::move(sparse);
  return input;
}

Input make_listed_input(DType dtype, Layout layout, const std::vector<Scalar>& values) {
  Listed listed;
  for (const Scalar& value : values) {
    const Element element = to_element(value, dtype);
    listed.bytes.insert(listed.bytes.end(), element.bytes.begin(),
                        element.bytes.begin() + element_size(dtype));
  }
  return {.dtype = dtype,
          .layout = std::move(layout),
          .storage = std::ssize(values),
          .data = std::move(listed)};
}

Step make_step(const Op& op, std::vector<Operand> operands) {
  if (operands.size() > op.params.size()) {
    throw std::logic_error("too many operands for " + std::string(op.name));
  }
  operands.resize(op.params.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (op.params[i].type != ParamType::Scalar) continue;
    if (const auto* number = std::get_if<int64_t>(&operands[i])) operands[i] = Scalar(*number);
    if (const auto* truth = std::get_if<bool>(&operands[i])) operands[i] = Scalar(*truth);
  }
  return {.op = &op, .operands = std::move(operands)};
}

std::string CaseBuilder::input(Input input) {
  const std::size_t count = case_.inputs.size();
  input.name = count == 0 ? "x" : "x" + std::to_string(count);
  if (auto* scrambled = std::get_if<Scrambled>(&input.data)) scrambled->seed += count;
  return case_.inputs.emplace_back(std::move(input)).name;
}

std::string CaseBuilder::step(const Op& op, std::vector<Operand> operands) {
  const std::size_t count = case_.steps.size();
  Step& step = case_.steps.emplace_back(make_step(op, std::move(operands)));
  return step.name = count == 0 ? "y" : "y" + std::to_string(count);
}

Case CaseBuilder::finish() && {
  add_second_looks(case_);
  return std::move(case_);
}

void add_second_looks(Case& test) {
  std::vector<Step>& steps = test.steps;
  std::size_t last_move = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].op->effect > Effect::View) last_move = i;
  }
  for (std::size_t i = 0; i < last_move; ++i) {
    // Views need no second look: their storage is an input's or that of one of these.
    const Effect effect = steps[i].op->effect;
    if (effect == Effect::ViewOrCopy || effect == Effect::Allocates) {
      steps.push_back(make_step(ops::alias, {steps[i].name}));
    }
  }
}

}  // namespace stridewise::conformance
