// Dtypes, memory formats and the other enumerations, as constants of the module.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "python/binding/errors.h"

namespace stridewise::python {

// The Python object of each enumerator.
template <NamedEnum Enum>
inline std::array<PyObject*, kEnumNames<Enum>.size()> constants{};

template <NamedEnum Enum>
nb::object constant(Enum value) {
  return nb::borrow(constants<Enum>[static_cast<std::size_t>(value)]);
}

// "three-rule" is `three_rule`.
std::string identifier(std::string_view name);

// The name in a string, or in a constant of PyTorch or a dtype of NumPy.
std::string foreign_name(nb::handle object);

template <NamedEnum Enum>
std::optional<Enum> read_constant(nb::handle object) {
  for (const Enum value : enum_values<Enum>()) {
    if (object.ptr() == constants<Enum>[static_cast<std::size_t>(value)]) return value;
  }
  return enum_named<Enum>(foreign_name(object));
}

void add_constants(nb::module_& module);

}  // namespace stridewise::python
