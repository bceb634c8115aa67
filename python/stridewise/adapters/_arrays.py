"""What the adapters of libraries with NumPy's indexing have in common."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from stridewise import kit
from stridewise.kit.wire import MAX_LISTED_ELEMENTS


def _subscript(x: Any, dim: int, index: int | slice) -> Any:
    if not -x.ndim <= dim < x.ndim:
        raise kit.Unsupported("a subscript cannot name a dimension that is not there")
    return x[(slice(None),) * (dim % x.ndim) + (index,)]


def _slice(x: Any, dim: int = 0, start: Any = None, end: Any = None, step: int = 1) -> Any:
    return _subscript(x, dim, slice(start, end, step))


SUBSCRIPTS: dict[str, Callable[..., Any]] = {"select": _subscript, "slice": _slice}


def is_small(sizes: Sequence[int]) -> bool:
    """Whether the elements would be listed. More are never worth computing."""
    return math.prod(sizes) <= MAX_LISTED_ELEMENTS


def tensors_of(result: Any) -> Sequence[Any]:
    return result if isinstance(result, (list, tuple)) else [result]


def small_tensors(result: Any) -> list[Any]:
    """Those of an op's result that a lazy library must compute for a check."""
    return [tensor for tensor in tensors_of(result) if is_small(tensor.shape)]


def like(make: Callable[..., Any]) -> Callable[..., Any]:
    """A `*_like` function that takes a dtype, and no other option."""
    return lambda x, dtype=None: make(x, dtype=dtype)


def copying_expand(expand: Callable[..., Any]) -> Callable[..., Any]:
    """For a library that writes a broadcast out, where a view would cost nothing."""

    def guarded(x: Any, size: list[int]) -> Any:
        # A -1 keeps a size of the input, which may be written out even for an empty result.
        if not (is_small(x.shape) and is_small([abs(length) for length in size])):
            raise kit.Unsupported("a huge broadcast, which this library would write out")
        return expand(x, size)

    return guarded


def dtype_or_own(x: Any, dtype: Any) -> Any:
    return x.dtype if dtype is None else dtype
