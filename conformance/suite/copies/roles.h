// Each part that a tensor can play in a call. A family of inputs that is crossed with the roles
// reaches every op that a fault with such inputs could strike.
#pragma once

#include <span>

#include "conformance/suite/copies/scene.h"

namespace stridewise::conformance::copies {

enum class Access : std::uint8_t { Layout, Reads, Writes };

struct Role {
  const Op* op;
  std::string_view parameter;  // That the tensor is given as.
  Access access;
  // Adds the call, with arguments that nearly always fit the tensor.
  void (*call)(Scene& scene, const Subject& tensor);

  // The `kind` of its cases with that family of inputs.
  std::string kind(std::string_view family) const;
};

std::span<const Role> all_roles();
const Role& role_of(const Op& op, std::string_view parameter = "self");

}  // namespace stridewise::conformance::copies
