"""Awkward Array. A dense tensor is an array of regular lists."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import awkward as ak
import numpy as np

from stridewise import kit
from stridewise.adapters._batches import (
    OPTIONS,
    Batch,
    array_of,
    axis_of,
    check_affordable,
    keeping_kind,
)
from stridewise.adapters.numpy import NumPy


def _arrays_only(x: Any) -> Any:
    if not isinstance(x, ak.Array):
        raise kit.Unsupported("Awkward has no arrays of rank 0")
    return x


def _levels(x: Any) -> list[Any]:
    """The types of an array's items, of their items, and so on down to the numbers."""
    levels = [x.type.content]
    while isinstance(levels[-1], (ak.types.RegularType, ak.types.ListType)):
        levels.append(levels[-1].content)
    return levels


def _longest(x: Any) -> list[int]:
    sizes = [len(x)]
    for axis, lists in enumerate(_levels(x)[:-1], 1):
        regular = isinstance(lists, ak.types.RegularType)
        size = lists.size if regular else ak.max(ak.num(x, axis), axis=None)
        if size is None:
            raise kit.Unsupported("lists of any length have no size where there are none")
        sizes.append(int(size))
    return sizes


def _index(x: Any, axis: int, index: Any) -> Any:
    return _arrays_only(x)[(slice(None),) * axis + (index,)]


def _select(x: Any, dim: int, index: int) -> Any:
    axis = axis_of(dim, array_of(x).ndim)
    result = _index(array_of(x), axis, index)
    return Batch(result) if isinstance(x, Batch) and axis > 0 else result


def _slice(x: Any, dim: int = 0, start: Any = None, end: Any = None, step: int = 1) -> Any:
    return _index(x, axis_of(dim, x.ndim), slice(start, end, step))


def _items(x: Any) -> list[Any]:
    # Iterating over a rectangular layout gives NumPy's arrays.
    return [ak.Array(item) if x.ndim > 1 else item for item in x]


def _unbind(x: Any, dim: int = 0) -> list[Any]:
    if axis_of(dim, array_of(x).ndim) != 0:
        raise kit.Unsupported("Awkward iterates only over the first dimension")
    return _items(array_of(x))


def _from_jagged(values: Any, offsets: list[int], lengths: list[int] | None = None) -> Batch:
    content = _arrays_only(values).layout
    bounds = np.array(offsets, np.int64)
    if lengths is None:
        lists = ak.contents.ListOffsetArray(ak.index.Index(bounds), content)
    else:
        if len(offsets) != len(lengths) + 1 or not 0 <= offsets[-1] <= len(values):
            raise kit.Unsupported("starts and stops have no last offset to check")
        starts, stops = bounds[:-1], bounds[:-1] + np.array(lengths, np.int64)
        lists = ak.contents.ListArray(ak.index.Index(starts), ak.index.Index(stops), content)
    return Batch(ak.Array(lists, check_valid=True))


def _from_list(tensors: list[Any], layout: str = "strided") -> Batch:
    if len({(_arrays_only(x).ndim, str(_levels(x)[-1])) for x in tensors}) != 1:
        raise kit.Unsupported("Awkward would make a union of several types, or promote them")
    return Batch(ak.concatenate([x[np.newaxis] for x in tensors]))


def _to_padded(x: Batch, padding: Any, output_size: list[int] | None = None) -> Any:
    array = x.array
    if len(array) == 0 and output_size is None:
        # Joining arrays of one length gives a regular dimension, whose size outlives them.
        raise kit.Unsupported("lists of any length have no size where there are none")
    longest = _longest(array)
    if output_size is not None and len(output_size) != len(longest):
        raise kit.Unsupported("Awkward pads one dimension at a time, so it cannot count them")
    check_affordable(output_size or longest)
    for axis, (size, lists) in enumerate(
        zip(output_size or longest, [x.array.type, *_levels(array)], strict=False)
    ):
        if size != longest[axis] or isinstance(lists, ak.types.ListType):
            array = ak.pad_none(array, size, axis, clip=True)
    # `fill_none` would put one number in the place of a whole missing list.
    return ak.from_numpy(np.ma.filled(ak.to_numpy(array), padding))


def _copying(copy: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, memory_format=None: copy(_arrays_only(x))


def _like(make: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, dtype=None, memory_format=None: make(_arrays_only(x), dtype=dtype)


def _to(x: Any, dtype: Any = None, memory_format: None = None, copy: bool = False) -> Any:
    own = _levels(_arrays_only(x))[-1].primitive
    return ak.values_astype(x, own if dtype is None else dtype)


_ON_EITHER_KIND: dict[str, Callable[..., Any]] = {
    "alias": lambda x: ak.Array(_arrays_only(x)),
    "slice": _slice,
    "unsqueeze": lambda x, dim: _index(x, axis_of(dim, x.ndim + 1), np.newaxis),
    "contiguous": _copying(ak.to_packed),
    "clone": _copying(ak.copy),
    "to": _to,
    "zeros_like": _like(ak.zeros_like),
    "ones_like": _like(ak.ones_like),
    "full_like": lambda x, fill_value, dtype=None, memory_format=None: ak.full_like(
        _arrays_only(x), fill_value, dtype=dtype
    ),
}

OPS: dict[str, Callable[..., Any]] = {
    **{name: keeping_kind(op) for name, op in _ON_EITHER_KIND.items()},
    "select": _select,
    "unbind": _unbind,
    "nested_tensor": _from_list,
    "nested_tensor_from_jagged": _from_jagged,
    "to_padded_tensor": _to_padded,
}


class Awkward(kit.Adapter):
    name = "awkward"
    version = ak.__version__
    refusals = NumPy.refusals

    def __init__(self) -> None:
        self.ops = OPS
        self.options = OPTIONS
        self.numpy = NumPy()
        self.dtypes = self.numpy.dtypes

    def make(self, elements: list[Any], dtype: Any) -> Any:
        return self.numpy.make(elements, dtype)

    def as_strided(self, flat: Any, sizes: list[int], strides: list[int], offset: int) -> Any:
        check_affordable(sizes)
        view = self.numpy.as_strided(flat, sizes, strides, offset)
        return ak.Array(ak.contents.NumpyArray(view)) if sizes else view

    def sizes(self, tensor: Any) -> Sequence[int]:
        return _longest(tensor) if isinstance(tensor, ak.Array) else []

    def dtype(self, tensor: Any) -> Any:
        return _levels(tensor)[-1].primitive if isinstance(tensor, ak.Array) else tensor.dtype

    def nested(self, result: Any) -> kit.Nested | None:
        if not isinstance(result, Batch):
            return None
        return kit.Nested("jagged", _items(result.array), result.array)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    kit.serve(Awkward())
