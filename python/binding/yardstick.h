// The C library's memcpy and memset on several threads, which benchmarks are measured against. It
// shares no code with the kernels, so it does not slow down when they do.
#pragma once

#include "python/binding/errors.h"

namespace stridewise::python {

void add_yardstick(nb::module_& module);

}  // namespace stridewise::python
