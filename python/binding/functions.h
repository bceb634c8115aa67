// Every op of the op table, as a function of the module and a method of `Tensor`.
#pragma once

#include "python/binding/tensor_object.h"

namespace stridewise::python {

void add_ops(nb::module_& module, TensorClass& type);

}  // namespace stridewise::python
