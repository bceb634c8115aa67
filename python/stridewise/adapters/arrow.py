"""Arrow's lists and list views. A dense tensor is a nest of fixed-size lists."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from stridewise import kit
from stridewise.adapters._batches import (
    OPTIONS,
    Batch,
    array_of,
    axis_of,
    check_affordable,
    keeping_kind,
)


def _levels(kind: Any) -> list[Any]:
    """A type, that of its items, and so on down to the numbers."""
    return [kind, *_levels(kind.value_type)] if pa.types.is_nested(kind) else [kind]


def _axis(x: Any, dim: int) -> int:
    axis = axis_of(dim, 0 if isinstance(x, pa.Scalar) else len(_levels(x.type)))
    if axis > 1:
        raise kit.Unsupported("Arrow's kernels reach only the outermost lists")
    return axis


def _arrays_only(x: Any) -> Any:
    if isinstance(x, pa.Scalar):
        raise kit.Unsupported("Arrow has no arrays of rank 0")
    return x


def _item(scalar: Any) -> Any:
    return scalar.values if pa.types.is_nested(scalar.type) else scalar


def _from_jagged(values: Any, offsets: list[int], lengths: list[int] | None = None) -> Batch:
    if lengths is None:
        lists = pa.LargeListArray.from_arrays(offsets, _arrays_only(values))
    else:
        if not offsets or not 0 <= offsets[-1] <= len(_arrays_only(values)):
            raise kit.Unsupported("a list view has no last offset to check")
        lists = pa.LargeListViewArray.from_arrays(offsets[:-1], lengths, values)
    lists.validate(full=True)
    return Batch(lists)


def _from_list(tensors: list[Any], layout: str = "strided") -> Batch:
    kinds = {_arrays_only(tensor).type for tensor in tensors}
    if len(kinds) != 1:
        raise kit.Unsupported("the items of Arrow's lists have one type")
    return Batch(pa.array(tensors, pa.large_list(*kinds)))


def _select(x: Any, dim: int, index: int) -> Any:
    if _axis(array_of(x), dim) == 0:
        return _item(array_of(x)[index])
    return keeping_kind(lambda lists: pc.list_element(lists, index))(x)


def _slice(x: Any, dim: int = 0, start: Any = None, end: Any = None, step: int = 1) -> Any:
    array = array_of(x)
    if _axis(array, dim) == 0:
        return keeping_kind(lambda array: array[start:end:step])(x)
    if not isinstance(x, Batch):
        raise kit.Unsupported("Arrow's slice of fixed-size lists is padded, not clamped")
    return Batch(pc.list_slice(array, start or 0, end, step, return_fixed_size_list=False))


def _unbind(x: Any, dim: int = 0) -> list[Any]:
    if _axis(array_of(x), dim) != 0:
        raise kit.Unsupported("Arrow iterates only over the first dimension")
    return [_item(scalar) for scalar in array_of(x)]


def _contiguous(x: Any, memory_format: None = None) -> Any:
    if not pa.types.is_large_list_view(x.type):
        raise kit.Unsupported("only a list view has holes to close")
    lists = x.cast(pa.large_list(x.type.value_type))
    try:
        lists.validate(full=True)
    except pa.ArrowInvalid:
        # That is a wrong answer, and no refusal. It is not safe to read, so nulls stand for it.
        return pa.nulls(len(lists), lists.type)
    return lists


def _with_numbers(kind: Any, dtype: Any) -> Any:
    if not pa.types.is_nested(kind):
        return dtype
    items = _with_numbers(kind.value_type, dtype)
    if pa.types.is_fixed_size_list(kind):
        return pa.list_(items, kind.list_size)
    return pa.large_list_view(items) if pa.types.is_large_list_view(kind) else pa.large_list(items)


def _to(x: Any, dtype: Any = None, memory_format: None = None, copy: bool = False) -> Any:
    return x.cast(x.type if dtype is None else _with_numbers(x.type, dtype), safe=False)


def _to_padded(x: Batch, padding: Any, output_size: list[int] | None = None) -> Any:
    lists = x.array
    _, *items = _levels(lists.type)
    if not items:
        raise kit.Unsupported("only lists are padded")
    regular = [kind.list_size for kind in items[:-1]]
    if output_size is None:
        width = pc.max(pc.list_value_length(lists)).as_py() or 0
    elif output_size[:1] + output_size[2:] == [len(lists), *regular]:
        width = output_size[1]
    else:
        raise kit.Unsupported("Arrow pads only the outermost lists")
    check_affordable([len(lists), width, *regular])
    for size in reversed(regular):
        padding = [padding] * size
    with_nulls = pc.list_slice(lists, 0, width, return_fixed_size_list=True)
    return _grouped(with_nulls.flatten().fill_null(padding), len(lists), width)


def _grouped(items: Any, count: int, size: int) -> Any:
    # `FixedSizeListArray.from_arrays` cannot be told how many lists of size 0 there are.
    return pa.Array.from_buffers(pa.list_(items.type, size), count, [None], children=[items])


OPS: dict[str, Callable[..., Any]] = {
    "alias": keeping_kind(lambda x: _arrays_only(x).view(x.type)),
    "select": _select,
    "slice": _slice,
    "unbind": _unbind,
    "contiguous": keeping_kind(_contiguous),
    "clone": keeping_kind(lambda x, memory_format=None: pa.concat_arrays([_arrays_only(x)])),
    "to": keeping_kind(_to),
    "nested_tensor": _from_list,
    "nested_tensor_from_jagged": _from_jagged,
    "to_padded_tensor": _to_padded,
}


class Arrow(kit.Adapter):
    name = "arrow"
    version = pa.__version__
    refusals = (pa.ArrowException, IndexError, ValueError, OverflowError)

    def __init__(self) -> None:
        self.ops = OPS
        self.options = OPTIONS
        names = "bool uint8 int8 int16 int32 int64 float16 float32 float64"
        self.dtypes = {name: pa.type_for_alias(name) for name in names.split()}

    def make(self, elements: list[Any], dtype: Any) -> Any:
        return pa.array(elements, dtype)

    def shape(self, flat: Any, sizes: list[int]) -> Any:
        check_affordable(sizes)
        for dim in range(len(sizes) - 1, 0, -1):
            flat = _grouped(flat, math.prod(sizes[:dim]), sizes[dim])
        return flat if sizes else flat[0]

    def read(self, tensor: Any) -> Any:
        return tensor.as_py() if isinstance(tensor, pa.Scalar) else tensor.to_pylist()

    def sizes(self, tensor: Any) -> Sequence[int]:
        if isinstance(tensor, pa.Scalar):
            return []
        return [len(tensor), *(kind.list_size for kind in _levels(tensor.type)[:-1])]

    def dtype(self, tensor: Any) -> Any:
        return _levels(tensor.type)[-1]

    def nested(self, result: Any) -> kit.Nested | None:
        if not isinstance(result, Batch):
            return None
        unreadable = kit.Unreadable([], [], 0)
        components = [unreadable if item is None else item for item in _unbind(result)]
        return kit.Nested("jagged", components, result.array)

    def unsupported(self, error: BaseException) -> bool:
        return isinstance(error, pa.ArrowNotImplementedError)


if __name__ == "__main__":
    kit.serve(Arrow())
