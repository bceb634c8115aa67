"""NumPy, held to the rules that any tensor library must keep."""

import warnings
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from stridewise import kit

Array = np.ndarray[Any, Any]


def _index(x: Array, dim: int, index: int | slice) -> Any:
    # The ellipsis makes a result of rank 0 a view, not a scalar.
    return x[(slice(None),) * normalize_axis_index(dim, x.ndim) + (index, ...)]


def _unfold(x: Any, dimension: Any, size: int, step: int) -> Any:
    if step != 1:
        raise kit.Unsupported("NumPy's windows have no step")
    return sliding_window_view(x, size, dimension, writeable=True)


def _unbind(x: Array, dim: int = 0) -> Any:
    if x.ndim == 1:
        raise kit.Unsupported("NumPy unstacks a vector into scalars, which are not arrays")
    return np.unstack(x, axis=dim)


def _row_major(order: str) -> Any:
    if order != "C":
        raise kit.Unsupported("NumPy has no contiguity in the order that it keeps")
    return order


def _to(x: Array, dtype: Any = None, memory_format: Any = "K", copy: bool = False) -> Any:
    return x.astype(x.dtype if dtype is None else dtype, memory_format, copy=copy)


def _copy(x: Array, src: Array) -> Array:
    np.copyto(x, src, casting="unsafe")
    return x


def _fill(x: Array, value: complex) -> Array:
    x.fill(value)
    return x


def _like(make: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, dtype=None, memory_format="K": make(x, dtype, memory_format)


def _owner(array: Any) -> Any:
    while array.base is not None:
        array = array.base
    return array


# NumPy has nothing for the other ops, or something else under their name: its `flip` is a view,
# its `split` takes positions, and its `resize` repeats the data.
OPS: dict[str, Callable[..., Any]] = {
    "alias": lambda x: x.view(),
    "view": lambda x, size: x.reshape(size, copy=False),
    "reshape": lambda x, shape: x.reshape(shape),
    "squeeze": lambda x, dim=None: x.squeeze(dim),
    "unsqueeze": lambda x, dim: np.expand_dims(x, dim),
    "expand": lambda x, size: np.broadcast_to(x, size),
    "view_dtype": lambda x, dtype: x.view(dtype),
    "transpose": lambda x, dim0, dim1: x.swapaxes(dim0, dim1),
    "permute": lambda x, dims: x.transpose(dims),
    "movedim": np.moveaxis,
    "select": _index,
    "slice": lambda x, dim=0, start=None, end=None, step=1: _index(x, dim, slice(start, end, step)),
    "diagonal": lambda x, offset=0, dim1=0, dim2=1: x.diagonal(offset, dim1, dim2),
    "unfold": _unfold,
    "unbind": _unbind,
    "is_contiguous": lambda x, memory_format="C": x.flags[_row_major(memory_format)],
    "contiguous": lambda x, memory_format="C": np.asarray(x, order=_row_major(memory_format)),
    "clone": lambda x, memory_format="K": x.copy(memory_format),
    "to": _to,
    "cat": lambda tensors, dim=0: np.concatenate(tensors, dim),
    "neg": lambda x, out=None: np.asarray(np.negative(x, out=out)),
    "add": lambda x, other, out=None: np.asarray(np.add(x, other, out=out)),
    "copy_": _copy,
    "fill_": _fill,
    "empty_like": _like(np.empty_like),
    "zeros_like": _like(np.zeros_like),
    "ones_like": _like(np.ones_like),
    "full_like": lambda x, fill_value, dtype=None, memory_format="K": np.full_like(
        x, fill_value, dtype, memory_format
    ),
}


class NumPy(kit.Adapter):
    name = "numpy"
    version = np.__version__
    aspects = ("values", "aliasing", "strides", "refusals")
    refusals = (ValueError, IndexError, TypeError, OverflowError, MemoryError)

    def __init__(self) -> None:
        self.ops = OPS
        self.dtypes = {name: np.dtype(name) for name in kit.DTYPES if name != "bfloat16"}
        self.options = {"memory_format": {"contiguous_format": "C", "preserve_format": "K"}}

    def make(self, elements: list[Any], dtype: Any) -> Array:
        return np.array(elements, dtype)

    def allocate(self, length: int, dtype: Any) -> Array:
        return np.empty(length, dtype)

    def as_strided(self, flat: Array, sizes: list[int], strides: list[int], offset: int) -> Array:
        try:
            return as_strided(flat[offset:], sizes, [stride * flat.itemsize for stride in strides])
        except (ValueError, OverflowError) as error:
            raise kit.Unsupported(f"NumPy counts bytes, and there are too many: {error}") from error

    def dtype(self, tensor: Array) -> Any:
        return tensor.dtype.type.__name__

    def layout(self, tensor: Array) -> tuple[Sequence[int], int]:
        offset = tensor.ctypes.data - _owner(tensor).ctypes.data
        return [stride // tensor.itemsize for stride in tensor.strides], offset // tensor.itemsize

    def storage(self, tensor: Array) -> Hashable:
        return id(_owner(tensor))

    def unsupported(self, error: BaseException) -> bool:
        # NumPy hands out broadcasts and diagonals as views that cannot be written.
        return isinstance(error, ValueError) and "read-only" in str(error)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    kit.serve(NumPy())
