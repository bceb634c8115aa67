// What an omitted `seed` or `preserve` stands for. The GIL guards both.
#pragma once

#include "python/binding/errors.h"
#include "spec/options.h"

namespace stridewise::python {

// A seed that no earlier call had.
int64_t next_seed();

Preserve default_preserve();

void add_defaults(nb::module_& module);

}  // namespace stridewise::python
