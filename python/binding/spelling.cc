#include "python/binding/spelling.h"

#include <algorithm>

#include "python/binding/constants.h"
#include "spec/ops.h"

namespace stridewise::python {
namespace {

bool is_among(const Op& op, std::initializer_list<const Op*> ops) {
  return std::ranges::count(ops, &op) > 0;
}

bool has_method(const Op& op) {
  return op.params[0].name == "self" && !op.name.ends_with("_like") &&
         !is_among(op,
                   {&ops::item_at, &ops::nested_narrow, &ops::padded_to_jagged, &ops::view_dtype});
}

bool is_variadic(const Op& op) {
  return has_method(op) && std::ranges::count_if(op.params, &Param::required) == 2 &&
         op.params[1].type == ParamType::Ints;
}

std::size_t count_positional(const Op& op) {
  if (is_variadic(op)) return 2;
  const auto keyword_only = [](const Param& param) {
    return param.name == "seed" || param.name == "out" || param.name == "preserve";
  };
  return std::ranges::find_if(op.params, keyword_only) - op.params.begin();
}

std::string annotation(const Op& op, const Spelling::Parameter& param) {
  constexpr std::array kNames{"_TensorLike",   "Sequence[_TensorLike]",
                              "builtins.bool", "SupportsIndex",
                              "_Ints",         "_Ints",
                              "_Number",       "_DType",
                              "_MemoryFormat", "_Layout",
                              "_Generator",    "_Preserve"};
  static_assert(kNames.size() == kEnumNames<ParamType>.size());
  const bool takes_list = &op == &ops::item_at && param.type == ParamType::Tensor;
  const std::string name =
      kNames[static_cast<std::size_t>(takes_list ? ParamType::Tensors : param.type)];
  const bool takes_none = param.optional() || param.is_seed || param.type == ParamType::Preserve;
  if (takes_none) return name + " | None = None";
  const auto with_default = [&name]<class T>(T fallback) -> std::string {
    if constexpr (NamedEnum<T>) {
      return fmt::format("{} = {}", name, identifier(name_of(fallback)));
    } else if constexpr (std::is_same_v<T, bool>) {
      return name + (fallback ? " = True" : " = False");
    } else if constexpr (std::is_same_v<T, int64_t>) {
      return fmt::format("{} = {}", name, fallback);
    } else {
      return std::string(name);
    }
  };
  return std::visit(with_default, param.fallback);
}

std::string_view result_annotation(const Op& op) {
  if (op.effect == Effect::Query) return "builtins.bool";
  return is_among(op, {&ops::unbind, &ops::split, &ops::chunk}) ? "tuple[Tensor, ...]" : "Tensor";
}

}  // namespace

Spelling::Spelling(const Op& spelt)
    : op(spelt),
      positional(count_positional(spelt)),
      is_method(has_method(spelt)),
      variadic(is_variadic(spelt)),
      like_range(&spelt == &ops::randint_like),
      with_dtype(&spelt == &ops::view ? &ops::view_dtype : nullptr) {
  for (const Param& param : op.params) {
    const std::string keyword(param.name == "self" ? "input" : param.name);
    parameters.push_back({param, PyUnicode_InternFromString(keyword.c_str()),
                          default_argument(param), param.name == "seed"});
  }
}

std::string Spelling::signature(bool as_method) const {
  std::string text;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string_view name = PyUnicode_AsUTF8(parameters[i].keyword);
    if (i > 0) text += i == positional && !variadic ? ", *, " : ", ";
    if (i == 0 && as_method) {
      text += "self";
    } else if (i == 1 && variadic) {
      text += fmt::format("*{}: _Ints{}", name, with_dtype != nullptr ? " | _DType" : "");
    } else if (i == 2 && like_range) {
      text += fmt::format("{}: SupportsIndex = ...", name);
    } else {
      text += fmt::format("{}: {}", name, annotation(op, parameters[i]));
    }
  }
  return fmt::format("({}) -> {}", text, result_annotation(op));
}

}  // namespace stridewise::python
