// C++ exceptions as Python's.
#pragma once

#include <fmt/core.h>
#include <nanobind/nanobind.h>

#include "spec/rule.h"

namespace stridewise::python {

namespace nb = nanobind;

template <class... Arguments>
[[noreturn, gnu::noinline]] void fail(ErrorType type, std::string_view text,
                                      const Arguments&... arguments) {
  throw Refusal(type, detail::formatted(text, detail::printable(arguments)...));
}

// Sets Python's error from the exception that is being handled.
void set_python_error() noexcept;

// Runs `body` for a caller in CPython, which takes a new reference, or null and an error.
template <class Body>
PyObject* guarded(const Body& body) noexcept {
  try {
    return body().release().ptr();
  } catch (...) {
    set_python_error();
    return nullptr;
  }
}

// Takes over what a CPython function returned.
inline nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

inline const char* class_name(nb::handle object) { return Py_TYPE(object.ptr())->tp_name; }

void add_errors(nb::module_& module);

}  // namespace stridewise::python
