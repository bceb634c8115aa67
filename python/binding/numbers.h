// Python's numbers, and lists and arrays of them, as arguments. Each reader gives nothing (or
// false) for an object of another type, and throws for one that is of the right type but unfit.
#pragma once

#include <optional>
#include <span>

#include "python/binding/errors.h"
#include "spec/scalar.h"

namespace stridewise::python {

// Any object with `__index__`, but not a bool.
std::optional<int64_t> read_int(nb::handle object);

// The low 64 bits of an int, so that seeds may be signed or not.
std::optional<int64_t> read_seed(nb::handle object);

bool read_ints(std::span<PyObject* const> items, Dims& into);

enum class IntsRead : std::uint8_t { Nothing, Single, Several };

// A list, a tuple, a range, an array of one dimension, or one int.
IntsRead read_ints(nb::handle object, Dims& into);

std::optional<Scalar> read_scalar(nb::handle object);

}  // namespace stridewise::python
