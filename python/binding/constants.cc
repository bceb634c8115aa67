#include "python/binding/constants.h"

#include <nanobind/stl/string.h>

#include <algorithm>

#include "spec/options.h"

namespace stridewise::python {
namespace {

template <NamedEnum Enum>
void add_enumeration(nb::module_& module, const char* name) {
  nb::enum_<Enum> type(module, name);
  for (const Enum value : enum_values<Enum>()) {
    const std::string member = identifier(name_of(value));
    type.value(member.c_str(), value);
    constants<Enum>[static_cast<std::size_t>(value)] = nb::cast(value).release().ptr();
  }
  const auto spelt = [](Enum value) { return "stridewise." + identifier(name_of(value)); };
  type.def("__repr__", spelt).def("__str__", spelt).export_values();
}

}  // namespace

std::string identifier(std::string_view name) {
  std::string result(name);
  std::ranges::replace(result, '-', '_');
  return result;
}

std::string foreign_name(nb::handle object) {
  const std::string_view type = class_name(object);
  const bool names_itself = type == "str" || type.starts_with("numpy.dtype");
  if (!names_itself && !type.starts_with("torch.")) return "";
  const std::string name = nb::str(object).c_str();
  return names_itself ? name : name.substr(name.find('.') + 1);
}

void add_constants(nb::module_& module) {
  add_enumeration<DType>(module, "dtype");
  add_enumeration<MemoryFormat>(module, "memory_format");
  add_enumeration<NestedLayout>(module, "layout");
  add_enumeration<Generator>(module, "generator");
  add_enumeration<Preserve>(module, "preserve");
}

}  // namespace stridewise::python
