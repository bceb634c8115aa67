// `x[1, ::2, None, ...]`: indices that give a view.
#pragma once

#include "python/binding/tensor_object.h"

namespace stridewise::python {

void add_indexing(TensorClass& type);

}  // namespace stridewise::python
