#include "spec/backend.h"

#include <algorithm>

namespace stridewise {
namespace {

// Functions of a list or of no tensor are filed with the dense ones.
std::size_t self_kind_of(const Argument& first) {
  const auto* self = std::get_if<const Value*>(&first);
  if (self == nullptr || std::holds_alternative<TensorList>(**self)) return 0;
  return (*self)->index();
}

bool fits(const Param& param, const detail::Expected& expected) {
  const bool names_a_list = param.type == ParamType::Tensor && expected.type == ParamType::Tensors;
  return (param.type == expected.type || names_a_list) && param.optional() == expected.optional;
}

}  // namespace

Backend::Backend(Claims claims) : claims_(std::move(claims)), handlers_(all_ops().size()) {}

Value Backend::call(const Op& op, std::span<const Argument> arguments) {
  const std::size_t kind = self_kind_of(arguments[0]);
  const Handler& handler = handlers_[op.index][kind];
  if (!handler) {
    constexpr std::array kKinds{"a dense tensor", "a strided nested tensor", "a jagged tensor",
                                "a list", "a bool"};
    throw Unsupported(fmt::format("{} is not defined for {}", op.name, kKinds[kind]));
  }
  return handler(arguments);
}

void Backend::install(const Op& op, std::size_t self_kind,
                      std::span<const detail::Expected> expected, Handler handler) {
  if (!std::ranges::equal(op.params, expected, fits)) {
    throw std::logic_error(
        fmt::format("the function given for {} does not take its parameters", op.name));
  }
  claims_.ops.emplace(op.name);
  handlers_[op.index][self_kind] = std::move(handler);
}

}  // namespace stridewise
