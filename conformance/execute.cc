#include "conformance/execute.h"

#include <algorithm>

#include "conformance/download.h"

namespace stridewise::conformance {
namespace {

Tensor build(Backend& backend, const Input& input) {
  const int64_t width = element_size(input.dtype);
  StoragePtr storage = backend.allocate(input.storage * width);
  if (const auto* sparse = std::get_if<Sparse>(&input.data)) {
    for (const auto& [address, element] : sparse->elements) {
      storage->upload(address * width, std::span(element.bytes).first(width));
    }
  } else if (input.storage > 0) {
    storage->upload(0, initial_bytes(input));
  }
  return {input.dtype, input.layout, std::move(storage)};
}

bool is_same_tensor(const Value& left, const Value& right) {
  const auto* first = std::get_if<Tensor>(&left);
  const auto* second = std::get_if<Tensor>(&right);
  return first != nullptr && second != nullptr && first->storage == second->storage &&
         first->dtype == second->dtype && first->layout == second->layout;
}

}  // namespace

Argument to_argument(const Operand& operand, const Param& param, Preserve edition,
                     const FindValue& find) {
  const auto of = [&]<class T>(const T& given) -> Argument {
    if constexpr (std::is_same_v<T, std::monostate>) {
      return param.type == ParamType::Preserve ? edition : default_argument(param);
    } else if constexpr (std::is_same_v<T, std::string>) {
      return find(given);
    } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      std::vector<const Value*> values(given.size());
      std::ranges::transform(given, values.begin(), find);
      return values;
    } else {
      return given;
    }
  };
  return std::visit(of, operand);
}

Execution::Execution(Backend& backend, const std::vector<Input>& inputs, Preserve preserve,
                     Overlong overlong)
    : backend_(backend), inputs_(inputs), preserve_(preserve), overlong_(overlong) {
  for (const Input& input : inputs) bind(input);
}

void Execution::bind(const Input& input) {
  try {
    bindings_.push_back({input.name, &values_.emplace_back(build(backend_, input))});
  } catch (const std::bad_alloc&) {
    throw Unsupported("the inputs do not fit in memory");
  }
}

Entry Execution::run(const Step& step, bool observed) {
  latest_ = nullptr;
  bool missing = false;
  const FindValue resolve = [&](const std::string& name) -> const Value* {
    const Value* value = lookup(name);
    missing |= value == nullptr;
    return value;
  };
  std::vector<Argument> arguments;
  arguments.reserve(step.operands.size());
  for (const Operand& operand : step.operands) {
    const Param& param = step.op->params[arguments.size()];
    arguments.push_back(to_argument(operand, param, preserve_, resolve));
  }
  if (missing) return SkippedEntry{};

  try {
    latest_ = keep(step, backend_.call(*step.op, arguments));
  } catch (const Refusal& refusal) {
    return ErrorEntry{std::string(name_of(refusal.type())), refusal.what()};
  } catch (const Unsupported& unsupported) {
    return UnsupportedEntry{unsupported.what()};
  } catch (const std::bad_alloc&) {
    return ErrorEntry{std::string(name_of(ErrorType::RuntimeError)), "out of memory"};
  } catch (const std::exception& error) {
    return AdapterErrorEntry{error.what()};
  }
  Entry entry = observed ? describe(*latest_) : UnobservedEntry{};
  // Bound only now, because a result does not alias itself.
  if (!step.name.empty()) bindings_.push_back({step.name, latest_});
  return entry;
}

const Value* Execution::find(std::string_view name) const { return lookup(name); }

Value* Execution::lookup(std::string_view name) const {
  const auto found = std::ranges::find(bindings_, name, &Binding::name);
  return found == bindings_.end() ? nullptr : found->value;
}

Value* Execution::keep(const Step& step, Value result) {
  const auto named_by = [&](std::size_t position) {
    const auto* name = std::get_if<std::string>(&step.operands[position]);
    return name == nullptr ? nullptr : lookup(*name);
  };
  Value* slot = nullptr;
  if (const auto destination = step.op->destination()) {
    slot = named_by(*destination);
  } else if (step.op->may_return_self && is_same_tensor(*named_by(0), result)) {
    slot = named_by(0);
  }
  if (slot == nullptr) slot = &values_.emplace_back();
  *slot = std::move(result);
  return slot;
}

std::string Execution::earliest_name_of(const Storage* storage) const {
  for (const Binding& binding : bindings_) {
    if (storage_of(*binding.value) == storage) return binding.name;
  }
  return "";
}

DenseEntry Execution::describe(const Tensor& tensor, bool with_values) const {
  return {.dtype = tensor.dtype,
          .sizes = tensor.sizes(),
          .strides = tensor.layout.strides,
          .offset = tensor.layout.offset,
          .aliases = earliest_name_of(tensor.storage.get()),
          .values = with_values ? download(tensor) : std::nullopt};
}

Entry Execution::describe(const Value& value) const {
  try {
    return describe(value, /*with_values=*/true);
  } catch (const TooLarge&) {
    if (overlong_ == Overlong::Throw) throw;
    return describe(value, /*with_values=*/false);
  }
}

Entry Execution::describe(const Value& value, bool with_values) const {
  const auto describe_each = [&](int64_t count, const auto& tensor_at) {
    std::vector<DenseEntry> entries;
    int64_t listed = 0;
    for (int64_t i = 0; i < count; ++i) {
      const DenseEntry& entry = entries.emplace_back(describe(tensor_at(i), with_values));
      listed += std::max<int64_t>(entry.values ? entry.values->size() : 0, 1);
      if (listed > kMaxListedElements) throw TooLarge(fmt::format("a result of {} parts", count));
    }
    return entries;
  };
  const auto describe_nested = [&](const auto& nested, NestedLayout layout, DType dtype) {
    return NestedEntry{.layout = layout,
                       .dtype = dtype,
                       .aliases = earliest_name_of(storage_of(value)),
                       .components = describe_each(nested.batch(),
                                                   [&](int64_t i) { return nested.component(i); })};
  };
  if (const auto* tensor = std::get_if<Tensor>(&value)) return describe(*tensor, with_values);
  if (const auto* strided = std::get_if<StridedNested>(&value)) {
    return describe_nested(*strided, NestedLayout::Strided, strided->dtype);
  }
  if (const auto* jagged = std::get_if<Jagged>(&value)) {
    NestedEntry entry = describe_nested(*jagged, NestedLayout::Jagged, jagged->values.dtype);
    entry.rows = *jagged->rows;
    return entry;
  }
  if (const auto* list = std::get_if<TensorList>(&value)) {
    return ListEntry{describe_each(std::ssize(*list), [&](int64_t i) { return (*list)[i]; })};
  }
  return ScalarEntry{std::get<bool>(value)};
}

std::vector<std::pair<std::string, Elements>> Execution::storages() const {
  std::vector<std::pair<std::string, Elements>> storages;
  for (const Input& input : inputs_) {
    const StoragePtr& storage = std::get<Tensor>(*lookup(input.name)).storage;
    if (const auto* sparse = std::get_if<Sparse>(&input.data)) {
      std::vector<int64_t> addresses;
      for (const auto& [address, element] : sparse->elements) addresses.push_back(address);
      storages.emplace_back(input.name, download(*storage, input.dtype, addresses));
      storages.back().second.addresses = std::move(addresses);
      continue;
    }
    const int64_t length = storage->size() / element_size(input.dtype);
    if (length > kMaxListedElements) {
      if (overlong_ == Overlong::Throw) throw TooLarge("the storage of " + input.name);
      continue;
    }
    storages.emplace_back(input.name, *download({input.dtype, row_major({length}), storage}));
  }
  return storages;
}

Answer execute(Backend& backend, const Case& test, Firings* firings, Overlong overlong) {
  Answer answer{.id = test.id};
  if (firings != nullptr) firings->assign(test.steps.size(), {});
  try {
    Execution execution(backend, test.inputs, test.preserve, overlong);
    for (const Step& step : test.steps) {
      std::optional<Trace> trace;
      if (firings != nullptr) trace.emplace((*firings)[answer.steps.size()]);
      const bool observed = !test.observe || std::ranges::count(*test.observe, step.name) > 0;
      answer.steps.push_back(execution.run(step, observed));
    }
    answer.storages = execution.storages();
  } catch (const Unsupported& unsupported) {
    return {.id = test.id, .unsupported = unsupported.what()};
  }
  return answer;
}

}  // namespace stridewise::conformance
