#include "python/binding/tensor_type.h"

#include <structmember.h>

namespace stridewise::python {
namespace {

void destroy(PyObject* object) {
  TensorObject* tensor = as_tensor(object);
  if (tensor->weak_references != nullptr) PyObject_ClearWeakRefs(object);
  tensor->~TensorObject();
  PyObject_Free(object);
  Py_DECREF(tensor_type);
}

nb::object make_type() {
  static std::array members{
      PyMemberDef{"__weaklistoffset__", T_PYSSIZET, sizeof(PyObject), READONLY}, PyMemberDef{}};
  std::array slots{
      PyType_Slot{Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
      PyType_Slot{Py_tp_members, members.data()},
      PyType_Slot{Py_tp_doc, const_cast<char*>("A dense or nested tensor on the CPU.")},
      PyType_Slot{}};
  PyType_Spec spec{"stridewise._core.Tensor", sizeof(TensorObject), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots.data()};
  return checked(PyType_FromSpec(&spec));
}

}  // namespace

TensorClass::TensorClass(nb::module_& module) : nb::object(make_type()) {
  tensor_type = reinterpret_cast<PyTypeObject*>(inc_ref().ptr());
  module.attr("Tensor") = handle(*this);
}

}  // namespace stridewise::python
