"""New tensors from sizes or from Python's numbers."""

from collections.abc import Sequence
from typing import Any

from stridewise import _core
from stridewise._core import Tensor, float32, from_dlpack

__all__ = ["arange", "empty", "from_numpy", "ones", "tensor", "zeros"]

from_numpy = from_dlpack


def empty(*size: int | Sequence[int], dtype: _core.dtype = float32) -> Tensor:
    """An unwritten row-major tensor."""
    return _core.empty_strided([0], [1], dtype).resize_(*size)


def zeros(*size: int | Sequence[int], dtype: _core.dtype = float32) -> Tensor:
    return empty(*size, dtype=dtype).fill_(0)


def ones(*size: int | Sequence[int], dtype: _core.dtype = float32) -> Tensor:
    return empty(*size, dtype=dtype).fill_(1)


def arange(*bounds: int, dtype: _core.dtype = _core.int64) -> Tensor:
    """The integers of `range(*bounds)`."""
    import numpy as np

    numbers = range(*bounds)
    return tensor(np.arange(numbers.start, numbers.stop, numbers.step), dtype)


def tensor(data: Any, dtype: _core.dtype | None = None) -> Tensor:
    """A copy of an array, or of lists of numbers. Python's floats become float32 by default."""
    if not hasattr(data, "__dlpack__"):
        import numpy as np

        if dtype is None and not isinstance(data, np.generic):
            data = np.array(data)
            dtype = {"f": float32, "c": _core.complex64}.get(data.dtype.kind)
        data = np.asarray(data)
    return from_dlpack(data, copy=True).to(dtype)
