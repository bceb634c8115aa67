// How an op is called from Python: what follows from the op table, and PyTorch's few exceptions.
#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "spec/op.h"

namespace stridewise::python {

struct Spelling {
  struct Parameter : Param {
    PyObject* keyword;  // Interned.
    Argument omitted;
    bool is_seed;
  };

  explicit Spelling(const Op& spelt);

  // As in a stub: "(self, *size: Ints) -> Tensor".
  std::string signature(bool as_method) const;

  const Op& op;
  std::vector<Parameter> parameters;
  std::size_t positional;  // Later parameters are given by keyword only.
  bool is_method;
  bool variadic;         // `x.view(2, 3)` is `x.view((2, 3))`.
  bool like_range;       // `randint_like(x, high)` or `randint_like(x, low, high)`.
  const Op* with_dtype;  // The op that is meant if the argument is a dtype: `x.view(dtype)`.
};

}  // namespace stridewise::python
