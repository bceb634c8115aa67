#include "conformance/wire/case_json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "conformance/download.h"

namespace stridewise::conformance {
namespace {

using Names = std::set<std::string, std::less<>>;

template <class Read>
auto within(const std::string& place, const Json& part, Read read) {
  try {
    return read();
  } catch (const Malformed& error) {
    throw error.within(place, part);
  }
}

template <class... Arguments>
void expect(bool holds, fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
  if (!holds) throw Malformed(fmt::format(cause, std::forward<Arguments>(arguments)...));
}

Layout read_layout(const Json& json) {
  Layout layout = row_major(as_ints(field(json, "sizes"), "sizes"));
  if (const Json* strides = optional_field(json, "strides")) {
    layout.strides = as_ints(*strides, "strides");
  }
  if (const Json* offset = optional_field(json, "offset"))
    layout.offset = as_int(*offset, "offset");
  const auto natural = [](int64_t number) { return number >= 0; };
  expect(layout.rank() <= kMaxRank, "rank {} is past the limit of {}", layout.rank(), kMaxRank);
  expect(std::ranges::all_of(layout.sizes, natural), "a size is negative");
  expect(checked_numel(layout.sizes).has_value(), "the number of elements does not fit in int64");
  expect(layout.strides.size() == layout.sizes.size(), "there are {} sizes but {} strides",
         layout.sizes.size(), layout.strides.size());
  expect(std::ranges::all_of(layout.strides, natural), "a stride is negative");
  expect(layout.offset >= 0, "the offset is negative");
  return layout;
}

// People write 0.1 for a float32, so floats are rounded. Other values must fit.
Elements read_data(const Json& json, DType dtype) {
  Elements data = elements_from_json(json, dtype, "data");
  for (int64_t i = 0; i < data.size(); ++i) {
    if (data.certainty(i) == Certainty::Exact) continue;
    const Json& value = data.addresses ? json.value(std::to_string((*data.addresses)[i]), Json())
                                       : json[static_cast<std::size_t>(i)];
    const bool complex = std::holds_alternative<Complex<double>>(as_scalar(value, "an element"));
    expect(is_complex(dtype) || (is_floating(dtype) && !complex), "{} in data is not a {}",
           excerpt(value), name_of(dtype));
  }
  return data;
}

Input read_input(const std::string& name, const Json& json) {
  static constexpr auto kFields = std::to_array<std::string_view>(
      {"dtype", "sizes", "strides", "offset", "storage", "data", "first"});
  refuse_unknown_fields(as_object(json, "an input"), kFields);
  Input input{.name = name, .layout = read_layout(json)};
  if (const Json* dtype = optional_field(json, "dtype")) {
    input.dtype = as_enum<DType>(*dtype, "dtype");
  }
  const std::optional<int64_t> needed = storage_needed(input.layout);
  if (!needed) throw Malformed("the last address does not fit in int64");

  const Json* storage = optional_field(json, "storage");
  const Json* data = optional_field(json, "data");
  const bool listed = data != nullptr && data->is_array();
  input.storage = listed ? std::ssize(*data) : *needed;
  if (storage != nullptr) input.storage = as_int(*storage, "storage");
  expect(input.storage >= *needed, "the layout {} needs a storage of {} elements, but it has {}",
         to_string(input.layout), *needed, input.storage);
  const int64_t limit = data != nullptr && data->is_object()
                            ? kMaxSparseBytes / element_size(input.dtype)
                            : kMaxListedElements;
  expect(input.storage <= limit, "a storage of {} elements is past the limit of {}", input.storage,
         limit);

  if (const Json* first = optional_field(json, "first")) {
    expect(data == nullptr, "it has both data and first");
    input.data = Counting{as_int(*first, "first")};
  }
  if (data == nullptr) return input;
  Elements elements = read_data(*data, input.dtype);
  if (!elements.addresses) {
    expect(elements.size() == input.storage, "data lists {} elements, but the storage has {}",
           elements.size(), input.storage);
    input.data = Listed{std::move(elements.bytes)};
    return input;
  }
  Sparse sparse;
  for (const int64_t address : *elements.addresses) {
    expect(address >= 0 && address < input.storage, "address {} is outside the storage", address);
    sparse.elements.emplace(address, elements[std::ssize(sparse.elements)]);
  }
  input.data = std::move(sparse);
  return input;
}

std::string read_name(const Json& json, std::string_view what, const Names& known) {
  const std::string& name = as_string(json, what);
  if (!known.contains(name)) wrong_type(json, what, "the name of an input or an earlier step");
  return name;
}

std::vector<std::string> read_names(const Json& json, std::string_view what, const Names& known) {
  std::vector<std::string> names;
  for (const Json& item : as_array(json, what)) names.push_back(read_name(item, what, known));
  return names;
}

Operand read_operand(const Json& json, const Param& param, const Names& known) {
  const std::string_view what = param.name;
  // clang-format off
  switch (param.type) {
    case ParamType::Tensor: return read_name(json, what, known);
    case ParamType::Tensors: return read_names(json, what, known);
    case ParamType::Bool: return as_bool(json, what);
    case ParamType::Int: return as_int(json, what);
    case ParamType::Ints: return as_ints(json, what);
    case ParamType::IntOrInts:
      return json.is_array() ? Operand(as_ints(json, what)) : Operand(as_int(json, what));
    case ParamType::Scalar: return as_scalar(json, what);
    case ParamType::DType: return as_enum<DType>(json, what);
    case ParamType::MemoryFormat: return as_enum<MemoryFormat>(json, what);
    case ParamType::NestedLayout: return as_enum<NestedLayout>(json, what);
    case ParamType::Generator: return as_enum<Generator>(json, what);
    case ParamType::Preserve: break;
  }
  // clang-format on
  return {};
}

Step read_step(const Json& json, Names& known) {
  const Json& op = field(as_object(json, "a step"), "op");
  Step step{.op = find_op(as_string(op, "op"))};
  if (step.op == nullptr) throw Malformed("unknown op " + excerpt(op), op);
  std::vector<std::string_view> fields{"name", "op"};
  for (const Param& param : step.op->params) {
    if (param.type != ParamType::Preserve) fields.push_back(param.name);
  }
  refuse_unknown_fields(json, fields);
  for (const Param& param : step.op->params) {
    const Json* value =
        param.required() ? &field(json, param.name) : optional_field(json, param.name);
    step.operands.push_back(value == nullptr ? Operand() : read_operand(*value, param, known));
  }
  if (const Json* name = optional_field(json, "name")) {
    step.name = as_string(*name, "name");
    if (step.name.empty() || !known.insert(step.name).second) {
      wrong_type(*name, "name", "a new name");
    }
  }
  return step;
}

Json to_json(const Input& input) {
  Json json{{"dtype", name_of(input.dtype)},
            {"sizes", conformance::to_json(input.layout.sizes)},
            {"strides", conformance::to_json(input.layout.strides)},
            {"offset", input.layout.offset},
            {"storage", input.storage}};
  if (const auto* counting = std::get_if<Counting>(&input.data)) {
    if (counting->first != Counting{}.first) json["first"] = counting->first;
  } else if (const auto* sparse = std::get_if<Sparse>(&input.data)) {
    Json& data = json["data"] = Json::object();
    for (const auto& [address, element] : sparse->elements) {
      data[std::to_string(address)] = conformance::to_json(to_scalar(element, input.dtype));
    }
  } else {
    json["data"] = conformance::to_json(Elements{input.dtype, initial_bytes(input)});
  }
  return json;
}

Json to_json(const Step& step) {
  Json json = Json::object();
  if (!step.name.empty()) json["name"] = step.name;
  json["op"] = step.op->name;
  for (std::size_t i = 0; i < step.operands.size(); ++i) {
    const std::string key(step.op->params[i].name);
    const auto put = [&]<class T>(const T& given) {
      if constexpr (NamedEnum<T>) {
        json[key] = name_of(given);
      } else if constexpr (std::is_same_v<T, Dims> || std::is_same_v<T, Scalar>) {
        json[key] = conformance::to_json(given);
      } else if constexpr (!std::is_same_v<T, std::monostate>) {
        json[key] = given;
      }
    };
    std::visit(put, step.operands[i]);
  }
  return json;
}

}  // namespace

Case case_from_json(const Json& json) {
  static constexpr auto kFields =
      std::to_array<std::string_view>({"format", "id", "inputs", "steps", "preserve", "observe",
                                       "expect", "source", "fault", "torch"});
  refuse_unknown_fields(as_object(json, "a case"), kFields);
  if (const Json* format = optional_field(json, "format")) {
    expect(as_int(*format, "format") == kCaseFormat, "format {} needs a newer stridewise",
           excerpt(*format));
  }
  Case test;
  if (const Json* id = optional_field(json, "id")) test.id = as_string(*id, "id");
  if (const Json* preserve = optional_field(json, "preserve")) {
    test.preserve = as_enum<Preserve>(*preserve, "preserve");
  }
  Names known;
  if (const Json* inputs = optional_field(json, "inputs")) {
    expect(as_object(*inputs, "inputs").size() <= kMaxInputs, "a case has at most {} inputs",
           kMaxInputs);
    int64_t elements = 0;
    for (const auto& item : inputs->items()) {
      expect(!item.key().empty(), "an input has no name");
      const Input& input =
          test.inputs.emplace_back(within("input " + excerpt(item.key()), item.value(),
                                          [&] { return read_input(item.key(), item.value()); }));
      known.insert(input.name);
      if (!std::holds_alternative<Sparse>(input.data)) elements += input.storage;
    }
    expect(elements <= 4 * kMaxListedElements, "the inputs hold more than {} elements together",
           4 * kMaxListedElements);
  }
  const Json& steps = as_array(field(json, "steps"), "steps");
  expect(steps.size() <= kMaxSteps, "a case has at most {} steps", kMaxSteps);
  for (const Json& step : steps) {
    test.steps.push_back(within(fmt::format("step {}", test.steps.size() + 1), step,
                                [&] { return read_step(step, known); }));
  }
  if (const Json* observe = optional_field(json, "observe")) {
    test.observe = read_names(*observe, "observe", known);
  }
  return test;
}

Json to_json(const Case& test) {
  Json json{{"id", test.id}};
  if (test.preserve != Preserve::Permutation) json["preserve"] = name_of(test.preserve);
  Json& inputs = json["inputs"] = Json::object();
  for (const Input& input : test.inputs) inputs[input.name] = to_json(input);
  Json& steps = json["steps"] = Json::array();
  for (const Step& step : test.steps) steps.push_back(to_json(step));
  if (test.observe) json["observe"] = *test.observe;
  return json;
}

}  // namespace stridewise::conformance
