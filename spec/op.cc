#include "spec/op.h"

#include <algorithm>

// Whatever links this file has the whole table.
#include "spec/ops.h"

namespace stridewise {
namespace {

std::vector<const Op*>& registry() {
  static std::vector<const Op*> ops;
  return ops;
}

}  // namespace

Op::Op(const OpText& text, std::initializer_list<Param> parameters) noexcept
    : OpText(text),
      params(parameters),
      index(registry().size()),
      destination_(find(effect == Effect::Writes ? "self" : "out")) {
  registry().push_back(this);
}

std::optional<std::size_t> Op::find(std::string_view parameter) const {
  const auto found = std::ranges::find(params, parameter, &Param::name);
  if (found == params.end()) return std::nullopt;
  return found - params.begin();
}

const std::vector<const Op*>& all_ops() { return registry(); }

const Op* find_op(std::string_view name) {
  const auto found = std::ranges::find(registry(), name, &Op::name);
  return found == registry().end() ? nullptr : *found;
}

Argument default_argument(const Param& param) {
  return std::visit(
      []<class T>(T fallback) -> Argument {
        if constexpr (std::is_same_v<T, Param::Required>) {
          return {};
        } else {
          return fallback;
        }
      },
      param.fallback);
}

}  // namespace stridewise
