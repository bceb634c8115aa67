// One call of an op, from Python's arguments to Python's result.
#pragma once

#include <span>

#include "python/binding/errors.h"
#include "python/binding/spelling.h"

namespace stridewise::python {

const Spelling& spelling_of(const Op& op);

// As CPython's vectorcall passes them: the values of the keywords follow the positional ones.
// `self` is null for a function. A valid call on dense tensors of rank up to 6 allocates only its
// result.
nb::object call(const Spelling& spelling, PyObject* self, std::span<PyObject* const> positional,
                PyObject* keywords);

}  // namespace stridewise::python
