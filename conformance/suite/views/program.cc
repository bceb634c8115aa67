#include "conformance/suite/views/program.h"

#include <algorithm>

#include "conformance/execute.h"
#include "conformance/suite/layouts.h"
#include "reference/backend.h"
#include "spec/ops.h"

namespace stridewise::conformance::views {
namespace {

constexpr int64_t kMostElements = 1000;
constexpr int64_t kMostItems = 100;

bool is_short(const Tensor& tensor) { return tensor.numel() <= kMostElements; }

bool is_short(const Value& value) {
  const auto* list = std::get_if<TensorList>(&value);
  if (list == nullptr) return is_short(std::get<Tensor>(value));
  return std::ssize(*list) <= kMostItems &&
         std::ranges::all_of(*list, [](const Tensor& item) { return is_short(item); });
}

}  // namespace

Program::Program(Rng& rng, Input input)
    : rng_(rng),
      latest_(
          Tensor{input.dtype, input.layout,
                 reference::shared_backend().allocate(input.storage * element_size(input.dtype))}) {
  name_ = input_name_ = builder_.input(std::move(input));
}

std::optional<Value> Program::evaluate(const Op& op, const Operands& operands) {
  std::vector<Argument> arguments{&latest_};
  for (std::size_t i = 1; i < op.params.size(); ++i) {
    arguments.push_back(to_argument(i <= operands.size() ? operands[i - 1] : Operand(),
                                    op.params[i], Preserve::Permutation, /*find=*/nullptr));
  }
  try {
    Value result = reference::shared_backend().call(op, arguments);
    usable_ = usable_ && is_short(result);
    return result;
  } catch (const Unsupported&) {
    usable_ = false;
    return std::nullopt;
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

std::string Program::step(const Op& op, Operands operands) {
  operands.insert(operands.begin(), name_);
  return builder_.step(op, std::move(operands));
}

void Program::record(const Op& op, Operands operands, std::optional<Value> result) {
  std::string name = step(op, std::move(operands));
  if (!result) return;
  name_ = std::move(name);
  latest_ = std::move(*result);
}

bool Program::apply(const Op& op, Operands operands) {
  std::optional<Value> result = evaluate(op, operands);
  const bool accepted = result.has_value();
  record(op, std::move(operands), std::move(result));
  return accepted && usable_;
}

bool Program::apply_randomly(const Op& op, Change change) {
  Operands operands;
  if (&op == &ops::item_at) {
    if (!apply_randomly(*rng_.pick({&ops::unbind, &ops::split, &ops::chunk}))) {
      return usable_ = false;
    }
    const int64_t length = std::ssize(std::get<TensorList>(latest_));
    operands = {rng_.between(-length, std::max<int64_t>(length - 1, 0))};
  } else {
    operands = random_arguments(rng_, op, std::get<Tensor>(latest_));
  }
  if (change != nullptr) change(rng_, operands);
  return apply(op, std::move(operands));
}

bool Program::apply_any_view(int suite) {
  std::vector<const Op*> known(tensor_ops().begin(), tensor_ops().end());
  std::erase_if(known, [suite](const Op* op) { return op->since > suite; });
  return apply_randomly(*rng_.pick(known)) && pick_item();
}

bool Program::pick_item() {
  const auto* list = std::get_if<TensorList>(&latest_);
  if (list == nullptr) return true;
  return !list->empty() && apply(ops::item_at, {rng_.below(std::ssize(*list))});
}

void Program::copy_first() {
  const Tensor& tensor = std::get<Tensor>(latest_);
  record(ops::clone, {MemoryFormat::Contiguous},
         Tensor{tensor.dtype, row_major(tensor.sizes()),
                reference::shared_backend().allocate(tensor.numel() * element_size(tensor.dtype))});
}

void Program::write() {
  const Tensor& tensor = std::get<Tensor>(latest_);
  if (rng_.one_in(2)) {
    step(ops::fill_, {rng_.between(0, tensor.dtype == DType::Bool ? 1 : 99)});
  } else {
    step(ops::copy_, {builder_.input(make_input(tensor.dtype, row_major(tensor.sizes())))});
  }
}

void Program::read() {
  const bool complex = is_complex(std::get<Tensor>(latest_).dtype);
  switch (rng_.below(6)) {
    case 0:
      step(ops::clone, {});
      break;
    case 1:
      step(ops::to, {complex ? DType::Complex128 : DType::Float64});
      break;
    case 2:
      step(ops::ones_like, {});
      break;
    case 3:
      step(ops::reshape, {Dims(1, -1)});
      break;
    default:
      step(ops::is_contiguous, {});
      step(ops::contiguous, {});
  }
}

void Program::read_as_channels_last() {
  const int64_t rank = std::get<Tensor>(latest_).rank();
  if (rank != 4 && rank != 5) return read();
  const MemoryFormat format = rank == 4 ? MemoryFormat::ChannelsLast : MemoryFormat::ChannelsLast3d;
  step(ops::is_contiguous, {format});
  if (rng_.one_in(2)) {
    step(ops::contiguous, {format});
  } else {
    step(ops::to, {ops::kNone, format});
  }
}

void Program::look_at_input() { builder_.step(ops::alias, {input_name_}); }

}  // namespace stridewise::conformance::views
