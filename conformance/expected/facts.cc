#include "conformance/expected/facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "conformance/judge/compare.h"
#include "reference/elements.h"

namespace stridewise::conformance {
namespace {

using Maybe = std::optional<FactValue>;

FactValue number(int64_t value) { return {{value}}; }
FactValue word(std::string_view text) { return {{std::string(text)}}; }
FactValue truth_word(bool holds) { return word(holds ? "true" : "false"); }

template <class Numbers>
FactValue list(const Numbers& numbers) {
  return {{numbers.begin(), numbers.end()}, true};
}

// A tensor of any layout, as a batch of dense ones.
struct Outline {
  std::string_view layout = "dense";
  DType dtype = DType::Float32;
  int64_t rank = 0;
  std::vector<Layout> parts;
  bool holes = false;
  std::optional<int64_t> ragged_dim;

  bool dense() const { return layout == "dense"; }
  int64_t numel() const {
    int64_t total = 0;
    for (const Layout& part : parts) total += part.numel();
    return total;
  }
  template <class Member>
  FactValue joined(Member member) const {
    FactValue all{.is_list = true};
    for (const Layout& part : parts) {
      all.atoms.insert(all.atoms.end(), (part.*member).begin(), (part.*member).end());
    }
    return all;
  }
};

std::optional<Outline> outline_of(const Value& value) {
  const auto nested = [](const auto& tensor, NestedLayout layout, DType dtype) {
    Outline outline{.layout = name_of(layout), .dtype = dtype, .rank = tensor.rank()};
    for (int64_t i = 0; i < tensor.batch(); ++i)
      outline.parts.push_back(tensor.component(i).layout);
    return outline;
  };
  if (const auto* dense = std::get_if<Tensor>(&value)) {
    return Outline{.dtype = dense->dtype, .rank = dense->rank(), .parts = {dense->layout}};
  }
  if (const auto* strided = std::get_if<StridedNested>(&value)) {
    return nested(*strided, NestedLayout::Strided, strided->dtype);
  }
  const auto* jagged = std::get_if<Jagged>(&value);
  if (jagged == nullptr) return std::nullopt;
  Outline outline = nested(*jagged, NestedLayout::Jagged, jagged->values.dtype);
  outline.holes = jagged->rows->lengths.has_value();
  outline.ragged_dim = jagged->ragged_dim;
  return outline;
}

std::optional<Outline> outline_of(const Entry& entry) {
  Outline outline;
  if (const auto* nested = std::get_if<NestedEntry>(&entry)) {
    outline = {.layout = name_of(nested->layout), .dtype = nested->dtype, .rank = 1};
    outline.holes = nested->rows && nested->rows->lengths;
  } else if (parts_of(entry).empty()) {
    return std::nullopt;
  }
  for (const DenseEntry& part : parts_of(entry)) {
    outline.dtype = part.dtype;
    outline.rank = std::ssize(part.sizes) + (outline.dense() ? 0 : 1);
    outline.parts.push_back({part.sizes, *part.strides, *part.offset});
  }
  return outline;
}

bool is_row_major(const Layout& layout) {
  const Layout packed = row_major(layout.sizes);
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    if (layout.sizes[dim] > 1 && layout.strides[dim] != packed.strides[dim]) return layout.empty();
  }
  return true;
}

bool overlaps_itself(const Layout& layout) {
  if (layout.numel() > storage_needed(layout).value_or(INT64_MAX)) return true;
  return layout.numel() <= reference::kMaxElements && reference::overlaps_itself(layout);
}

struct Property {
  std::string_view name;
  Maybe (*of)(const Outline&);
};

// clang-format off
constexpr auto kProperties = std::to_array<Property>({
    {"dtype", [](const Outline& t) -> Maybe { return word(name_of(t.dtype)); }},
    {"layout", [](const Outline& t) -> Maybe { return word(t.layout); }},
    {"rank", [](const Outline& t) -> Maybe { return number(t.rank); }},
    {"numel", [](const Outline& t) -> Maybe { return number(t.numel()); }},
    {"empty", [](const Outline& t) -> Maybe { return truth_word(t.numel() == 0); }},
    {"sizes", [](const Outline& t) -> Maybe { return t.joined(&Layout::sizes); }},
    {"strides", [](const Outline& t) -> Maybe { return t.joined(&Layout::strides); }},
    {"offset", [](const Outline& t) { return t.parts.empty() ? Maybe() : number(t.parts[0].offset); }},
    {"contiguous", [](const Outline& t) -> Maybe { return truth_word(std::ranges::all_of(t.parts, is_row_major)); }},
    {"overlapping", [](const Outline& t) -> Maybe { return truth_word(std::ranges::any_of(t.parts, overlaps_itself)); }},
    {"batch", [](const Outline& t) { return t.dense() ? Maybe() : number(std::ssize(t.parts)); }},
    {"holes", [](const Outline& t) -> Maybe { return truth_word(t.holes); }},
    {"ragged_dim", [](const Outline& t) { return t.ragged_dim ? number(*t.ragged_dim) : Maybe(); }},
});
// clang-format on

template <class T>
Maybe value_of(const T& given) {
  if constexpr (NamedEnum<T>) {
    return word(name_of(given));
  } else if constexpr (std::is_same_v<T, bool>) {
    return truth_word(given);
  } else if constexpr (std::is_same_v<T, Dims> || std::is_same_v<T, std::vector<std::string>>) {
    return list(given);
  } else if constexpr (std::is_same_v<T, Scalar>) {
    return std::visit([](const auto& held) { return value_of(held); }, given);
  } else if constexpr (kIsComplex<T>) {
    return word("complex");
  } else if constexpr (std::is_constructible_v<Atom, T>) {
    return FactValue{{given}};
  } else {
    return word("none");
  }
}

Maybe argument(const Situation& situation, std::string_view name) {
  const Step& step = situation.test.steps[situation.step];
  const auto position = step.op->find(name);
  if (!position) return std::nullopt;
  const Param& param = step.op->params[*position];
  if (param.type == ParamType::Preserve) return value_of(situation.test.preserve);
  const auto read = [](const auto& held) { return value_of(held); };
  const Operand& operand = step.operands[*position];
  return operand.index() == 0 ? std::visit(read, param.fallback) : std::visit(read, operand);
}

// Of a list of tensors, it is the list of theirs.
Maybe tensor_property(const Situation& situation, std::string_view name, const Property& property) {
  const StepTruth& truth = situation.truth.steps[situation.step];
  if (name == "result") {
    const auto outline = outline_of(truth.entry);
    return outline ? property.of(*outline) : std::nullopt;
  }
  const Op& op = *situation.test.steps[situation.step].op;
  const auto position = op.find(name);
  FactValue all{.is_list = true};
  for (const auto& [parameter, value] : truth.tensors) {
    const auto outline = parameter == position ? outline_of(value) : std::nullopt;
    Maybe one = outline ? property.of(*outline) : std::nullopt;
    if (!one) continue;
    if (op.params[parameter].type == ParamType::Tensor) return one;
    all.atoms.insert(all.atoms.end(), one->atoms.begin(), one->atoms.end());
  }
  return all.atoms.empty() ? Maybe() : all;
}

std::vector<const Param*> params_of(const std::vector<const Op*>& ops) {
  std::vector<const Param*> params;
  for (const Op* op : ops.empty() ? all_ops() : ops) {
    for (const Param& param : op->params) params.push_back(&param);
  }
  return params;
}

bool is_tensor(const Param& param) {
  return param.type == ParamType::Tensor || param.type == ParamType::Tensors;
}

}  // namespace

Fact find_fact(std::string_view name, const std::vector<const Op*>& ops) {
  const std::size_t dot = name.find('.');
  const std::string subject(name.substr(0, dot));
  const std::string_view suffix = dot == std::string_view::npos ? "" : name.substr(dot + 1);
  bool is_argument = false;
  bool names_tensor = subject == "result";
  for (const Param* param : params_of(ops)) {
    is_argument |= param->name == subject;
    names_tensor |= param->name == subject && is_tensor(*param);
  }
  if (is_argument && dot == std::string_view::npos) {
    return [subject](const Situation& situation) { return argument(situation, subject); };
  }
  if (is_argument && suffix == "length") {
    return [subject](const Situation& situation) {
      const Maybe value = argument(situation, subject);
      return value && value->is_list ? number(std::ssize(value->atoms)) : Maybe();
    };
  }
  const auto property = std::ranges::find(kProperties, suffix, &Property::name);
  if (!names_tensor || property == kProperties.end()) return nullptr;
  return [subject, property](const Situation& situation) {
    return tensor_property(situation, subject, *property);
  };
}

std::string fact_names(const std::vector<const Op*>& ops) {
  std::set<std::string_view> arguments;
  for (const Param* param : params_of(ops)) arguments.insert(param->name);
  std::vector<std::string_view> properties;
  for (const Property& property : kProperties) properties.push_back(property.name);
  return fmt::format(
      "the arguments are {}; a list has .length; a tensor argument and result have .{}",
      fmt::join(arguments, ", "), fmt::join(properties, ", ."));
}

bool is_known_word(std::string_view word) {
  return word == "true" || word == "false" || word == "none" || word == "dense" ||
         word == "complex" || enum_named<DType>(word) || enum_named<MemoryFormat>(word) ||
         enum_named<NestedLayout>(word) || enum_named<Generator>(word) ||
         enum_named<Preserve>(word);
}

}  // namespace stridewise::conformance
