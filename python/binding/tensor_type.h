// The Python type `Tensor`. It is not a class of nanobind's, which would enter each object in a
// hash table and show it to the garbage collector: `unbind` can make a million of them.
#pragma once

#include "python/binding/errors.h"
#include "spec/tensor.h"

namespace stridewise::python {

struct TensorObject {
  PyObject head;
  PyObject* weak_references = nullptr;
  // Calls in progress that refer to `value`. One that released the GIL relies on it not changing.
  int users = 0;
  Value value;
};

inline PyTypeObject* tensor_type = nullptr;

// Null if `object` is of another type.
inline TensorObject* as_tensor(nb::handle object) {
  if (Py_TYPE(object.ptr()) != tensor_type) return nullptr;
  return reinterpret_cast<TensorObject*>(object.ptr());
}

// `tensor` is dense or nested, or a `Value` that holds one.
nb::object new_tensor_object(auto&& tensor) {
  void* memory = PyObject_Malloc(sizeof(TensorObject));
  if (memory == nullptr) throw std::bad_alloc();
  auto* object = new (memory) TensorObject{.value = std::forward<decltype(tensor)>(tensor)};
  return nb::steal(PyObject_Init(&object->head, tensor_type));
}

// Makes the type, and gives it nanobind's functions as methods.
class TensorClass : public nb::object {
 public:
  explicit TensorClass(nb::module_& module);

  TensorClass& def(const char* name, auto&& function, const auto&... extras) {
    nb::cpp_function_def(function, nb::scope(*this), nb::name(name), nb::is_method(), extras...);
    return *this;
  }

  TensorClass& def_prop_ro(const char* name, auto&& getter, const auto&... extras) {
    attr(name) = nb::handle(&PyProperty_Type)(nb::cpp_function(getter, nb::is_method(), extras...));
    return *this;
  }
};

}  // namespace stridewise::python

template <>
struct nanobind::detail::type_caster<stridewise::python::TensorObject> {
  using Value = stridewise::python::TensorObject;
  template <class>
  using Cast = const Value&;
  static constexpr auto Name = const_name("Tensor");  // NOLINT(readability-identifier-naming)

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    value = stridewise::python::as_tensor(source);
    return value != nullptr;
  }
  explicit operator const Value&() const { return *value; }

  const Value* value = nullptr;
};
