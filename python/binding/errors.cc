#include "python/binding/errors.h"

namespace stridewise::python {
namespace {

PyObject* unsupported_class = nullptr;

PyObject* class_of(ErrorType type) {
  return PyDict_GetItemString(PyEval_GetBuiltins(), std::string(name_of(type)).c_str());
}

// Other exceptions pass through, to nanobind's own translator.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Refusal& refusal) {
    PyErr_SetString(class_of(refusal.type()), refusal.what());
  } catch (const Unsupported& unsupported) {
    PyErr_SetString(unsupported_class, unsupported.what());
  } catch (const std::bad_alloc&) {
    PyErr_SetString(PyExc_RuntimeError, "out of memory");  // PyTorch's class for it.
  }
}

}  // namespace

void set_python_error() noexcept {
  try {
    translate(std::current_exception(), nullptr);
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_SystemError, error.what());
  }
}

void add_errors(nb::module_& module) {
  unsupported_class = PyErr_NewExceptionWithDoc("stridewise.Unsupported",
                                                "The op is not defined for this kind of tensor.",
                                                PyExc_NotImplementedError, nullptr);
  module.attr("Unsupported") = nb::handle(unsupported_class);
  nb::register_exception_translator(translate);
}

}  // namespace stridewise::python
