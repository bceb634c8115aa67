#include "fuzz/faults/call.h"

#include <ranges>

#include <algorithm>

#include "fuzz/faults/damage.h"
#include "spec/rules/copies/overlap.h"

namespace stridewise::faults {
namespace {

void check_parts(const Value& value) {
  if (const auto* tensor = std::get_if<Tensor>(&value)) check_access(*tensor);
  if (const auto* jagged = std::get_if<Jagged>(&value)) check_access(jagged->values);
  if (std::holds_alternative<Jagged>(value) || std::holds_alternative<StridedNested>(value)) {
    for (const Tensor& component : components_of(value)) check_access(component);
  }
}

bool returned(const Value& result, const Value& value) {
  const auto* tensor = std::get_if<Tensor>(&value);
  const auto is_it = [&](const Tensor& other) {
    return tensor != nullptr && spec::is_same_view(*tensor, other);
  };
  if (const auto* list = std::get_if<TensorList>(&result)) return std::ranges::any_of(*list, is_it);
  if (const auto* dense = std::get_if<Tensor>(&result)) return is_it(*dense);
  const auto* first = std::get_if<Jagged>(&result);
  const auto* second = std::get_if<Jagged>(&value);
  return first != nullptr && second != nullptr && first->rows == second->rows &&
         spec::is_same_view(first->values, second->values);
}

}  // namespace

Call::Call(Backend& right, const Op& op, std::span<const Argument> arguments,
           std::span<const Past> history)
    : right_(right), op_(op), arguments_(arguments.begin(), arguments.end()), history_(history) {}

bool Call::has_format(MemoryFormat format) const {
  const auto* given = get<MemoryFormat>("memory_format");
  return given != nullptr && *given == format;
}

int64_t Call::dim(std::string_view name) const {
  const auto* tensor = std::get_if<Tensor>(&value());
  const auto* nested = std::get_if<Jagged>(&value());
  const int64_t rank = tensor ? tensor->rank() : (nested ? nested->rank() : strided().rank());
  return number(name) < 0 ? number(name) + std::max<int64_t>(rank, 1) : number(name);
}

void Call::set(std::string_view name, Argument argument) {
  arguments_[op_.find(name).value()] = std::move(argument);
}

Value& Call::replace(std::string_view name, Value value) {
  Value& kept = edited_.emplace_back(std::move(value));
  set(name, &std::as_const(kept));
  return kept;
}

void Call::set_tensors(const TensorList& tensors) {
  std::vector<const Value*> values;
  for (const Tensor& tensor : tensors) values.push_back(&edited_.emplace_back(tensor));
  set("tensors", std::move(values));
}

Value& Call::run() {
  result_.reset();
  for (const Argument& argument : arguments_) {
    if (const auto* value = std::get_if<const Value*>(&argument)) check_parts(**value);
    if (const auto* values = std::get_if<std::vector<const Value*>>(&argument)) {
      for (const Value* value : *values) check_parts(*value);
    }
  }
  return result_.emplace(right_.call(op_, arguments_));
}

bool Call::refused() {
  try {
    run();
    return false;
  } catch (const Refusal&) {
    return true;
  }
}

const Past* Call::origin(const Value& value) const {
  for (const Past& past : std::views::reverse(history_)) {
    if (returned(past.result, value)) return &past;
  }
  return nullptr;
}

bool Call::made_by(const Value& value, const Op& op) const {
  const Past* past = origin(value);
  return past != nullptr && past->op == &op;
}

}  // namespace stridewise::faults
