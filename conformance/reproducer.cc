#include "conformance/reproducer.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <map>

#include "conformance/answer.h"

namespace stridewise::conformance {
namespace {

// Longer data is made up on the spot; a fault that needs its very values is in the case's JSON.
constexpr int64_t kMostListedElements = 64;

// How PyTorch spells the ops that are not plain methods. `{name}` is that operand, and `{...}` all
// the others that were given, by keyword.
const std::map<std::string_view, std::string_view>& spellings() {
  static const std::map<std::string_view, std::string_view> kSpellings{
      {"alias", "{self}.detach()"},
      {"view", "{self}.view({size})"},
      {"view_dtype", "{self}.view({dtype})"},
      {"expand", "{self}.expand({size})"},
      {"slice", "torch.ops.aten.slice({self}, {...})"},
      {"item_at", "{self}[{index}]"},
      {"is_non_overlapping_and_dense", "torch.ops.aten.is_non_overlapping_and_dense({self})"},
      {"narrow_copy", "torch.narrow_copy({self}, {...})"},
      {"cat", "torch.cat({tensors}, {...})"},
      {"neg", "torch.neg({self}, {...})"},
      {"add", "torch.add({self}, {other}, {...})"},
      {"copy_", "{self}.copy_({src})"},
      {"empty_strided", "torch.empty_strided({size}, {stride}, {...})"},
      {"nested_tensor", "torch.nested.nested_tensor({tensors}, {...})"},
      {"nested_tensor_from_jagged", "torch.nested.nested_tensor_from_jagged({values}, {...})"},
      {"nested_narrow", "torch.nested.narrow({self}, {...})"},
      {"padded_to_jagged",
       "torch.nested._internal.nested_tensor.nested_from_padded({self}, "
       "torch.cat([torch.tensor([0]), {lengths}.cumsum(0)]))"}};
  return kSpellings;
}

std::string real_literal(double real) {
  return std::isfinite(real) ? fmt::format("{:#}", real) : fmt::format("float('{}')", real);
}

std::string literal(const Scalar& scalar) {
  if (const auto* complex = std::get_if<Complex<double>>(&scalar)) {
    return fmt::format("complex({}, {})", real_literal(complex->re), real_literal(complex->im));
  }
  if (const auto* real = std::get_if<double>(&scalar)) return real_literal(*real);
  if (const auto* number = std::get_if<int64_t>(&scalar)) return std::to_string(*number);
  return std::get<bool>(scalar) ? "True" : "False";
}

class Script {
 public:
  std::string of(const Case& test) && {
    if (test.preserve == Preserve::ThreeRule) line("# With the preserve_format of PyTorch 1.6.");
    for (const Input& input : test.inputs) build(input);
    std::string result;
    for (const Step& step : test.steps) result = run(step);
    if (!result.empty()) {
      line(
          fmt::format("print({0}, *([{0}.stride(), {0}.storage_offset()] if isinstance({0}, "
                      "torch.Tensor) and not {0}.is_nested else []))",
                      result));
    }
    return "import torch\n\n" + text_;
  }

 private:
  void line(const std::string& text) { text_ += text + '\n'; }

  // Names come from users, so only the plainest are let into code.
  std::string define(const std::string& name) {
    const bool plain = !name.empty() && (name[0] == 'x' || name[0] == 'y') &&
                       name.find_first_not_of("0123456789", 1) == std::string::npos;
    return variables_[name] = plain ? name : fmt::format("t{}", count_++);
  }

  void build(const Input& input) {
    const std::string name = define(input.name);
    const std::string dtype = fmt::format("torch.{}", name_of(input.dtype));
    const auto* counting = std::get_if<Counting>(&input.data);
    std::string flat;
    if (const auto* sparse = std::get_if<Sparse>(&input.data)) {
      line(fmt::format("{} = torch.empty({}, dtype={})", name, input.storage, dtype));
      for (const auto& [address, element] : sparse->elements) {
        line(fmt::format("{}[{}] = {}", name, address, literal(to_scalar(element, input.dtype))));
      }
      flat = name;
    } else if (input.storage <= (counting != nullptr ? 8 : kMostListedElements)) {
      const Elements elements{input.dtype, initial_bytes(input)};
      std::vector<std::string> values;
      for (int64_t i = 0; i < input.storage; ++i) {
        values.push_back(literal(to_scalar(elements[i], input.dtype)));
      }
      flat = fmt::format("torch.tensor([{}], dtype={})", fmt::join(values, ", "), dtype);
    } else {
      flat = fmt::format("((torch.arange({}) + {}) % 127{}).to({})", input.storage,
                         (counting != nullptr ? *counting : Counting{}).first % 127,
                         input.dtype == DType::Bool ? " % 2" : "", dtype);
    }
    const Layout& layout = input.layout;
    if (layout != row_major({input.storage})) {
      flat += fmt::format(".as_strided({}, {}, {})", to_string(layout.sizes),
                          to_string(layout.strides), layout.offset);
    }
    if (flat != name) line(fmt::format("{} = {}", name, flat));
  }

  std::string operand_text(const Operand& operand, const Op& op) const {
    const auto print = [&]<class T>(const T& given) -> std::string {
      if constexpr (NamedEnum<T>) {
        return fmt::format("torch.{}", name_of(given));
      } else if constexpr (std::is_same_v<T, Dims>) {
        return op.makes_nested
                   ? fmt::format("torch.tensor({}, dtype=torch.int64)", to_string(given))
                   : to_string(given);
      } else if constexpr (std::is_same_v<T, std::string>) {
        return variables_.at(given);
      } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
        std::vector<std::string> names;
        for (const std::string& name : given) names.push_back(variables_.at(name));
        return fmt::format("[{}]", fmt::join(names, ", "));
      } else if constexpr (std::is_same_v<T, std::monostate>) {
        return "None";
      } else {
        return literal(given);
      }
    };
    return std::visit(print, operand);
  }

  std::string run(const Step& step) {
    const Op& op = *step.op;
    const auto spelling = spellings().find(op.name);
    std::string call = spelling != spellings().end() ? std::string(spelling->second)
                       : op.name.ends_with("_like")
                           ? fmt::format("torch.{}({{self}}, {{...}})", op.name)
                           : fmt::format("{{self}}.{}({{...}})", op.name);
    if (op.find("seed")) {
      const auto* seed = step.get<int64_t>("seed");
      line(fmt::format("torch.manual_seed({})", seed != nullptr ? *seed : 0));
    }
    std::vector<std::string> keywords;
    for (std::size_t i = 0; i < op.params.size(); ++i) {
      const std::string_view name = op.params[i].name;
      const std::string slot = fmt::format("{{{}}}", name);
      if (step.operands[i].index() == 0 || name == "seed" || name == "generator") continue;
      const std::string text = operand_text(step.operands[i], op);
      if (call.find(slot) == std::string::npos)
        keywords.push_back(fmt::format("{}={}", name, text));
      boost::replace_first(call, slot, text);
    }
    boost::replace_first(call, "{...}", fmt::format("{}", fmt::join(keywords, ", ")));
    boost::replace_last(call, ", )", ")");
    std::string name = define(step.name);
    line(fmt::format("{} = {}", name, call));
    return name;
  }

  std::string text_;
  std::map<std::string, std::string> variables_;
  int count_ = 0;
};

}  // namespace

std::string to_pytorch(const Case& test) { return Script().of(test); }

}  // namespace stridewise::conformance
