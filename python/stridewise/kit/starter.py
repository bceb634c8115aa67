"""A stridewise adapter. It works as it is, on NumPy: put your library in NumPy's place.

stridewise doctor stridewise_adapter.py    # do tensors get in and out unharmed?
stridewise check stridewise_adapter.py     # do the ops keep the rules?
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from stridewise import kit

# A function for each op that the library has; it should call the library's own op and no more.
# It gets the tensor, then the arguments that the case gives, by their names in PyTorch. A call
# with an argument that the function does not take, such as `memory_format`, counts as unsupported.
OPS: dict[str, Callable[..., Any]] = {
    "reshape": lambda x, shape: x.reshape(shape),
    "squeeze": lambda x, dim=None: x.squeeze(dim),
    "unsqueeze": lambda x, dim: np.expand_dims(x, dim),
    "expand": lambda x, size: np.broadcast_to(x, size),
    "transpose": lambda x, dim0, dim1: x.swapaxes(dim0, dim1),
    "movedim": lambda x, source, destination: np.moveaxis(x, source, destination),
    "clone": lambda x: x.copy(),
    "zeros_like": lambda x, dtype=None: np.zeros_like(x, dtype),
}

# The library's own dtype for each name in `kit.DTYPES` that it has.
DTYPES = {"bool": np.bool_, "int32": np.int32, "int64": np.int64, "float32": np.float32}


class Library(kit.Adapter):
    name = "my-library"
    version = np.__version__
    ops = OPS
    dtypes = DTYPES
    # The exceptions with which the library turns a call down. Any other is a fault of this file.
    refusals = (ValueError, IndexError, OverflowError)
    # "pytorch" holds the library to PyTorch's conventions too.
    profile = "universal"
    # To add "aliasing", define `storage`; to add "strides", define `layout`.
    aspects = ("values", "refusals")

    def make(self, elements: list[Any], dtype: Any) -> Any:
        """A one-dimensional tensor of these Python numbers."""
        return np.array(elements, dtype)

    def read(self, tensor: Any) -> Any:
        """The elements as Python numbers, in flat or nested lists."""
        return tensor.tolist()


if __name__ == "__main__":
    kit.serve(Library())
