"""The protocol's numbers and inputs, to and from Python's."""

import math
from collections.abc import Sequence
from itertools import chain, cycle, islice
from typing import Any, NamedTuple

Json = dict[str, Any]
Number = bool | int | float | complex

PROTOCOL = 1
MAX_LISTED_ELEMENTS = 1 << 22

# The Python type of each dtype's elements.
DTYPES: dict[str, type] = {
    "bool": bool,
    **dict.fromkeys(("uint8", "int8", "int16", "int32", "int64"), int),
    **dict.fromkeys(("float16", "bfloat16", "float32", "float64"), float),
    **dict.fromkeys(("complex64", "complex128"), complex),
}

_PERIOD = 127
_COUNTING = {
    kind: [kind(i % 2 if kind is bool else i) for i in range(_PERIOD)]
    for kind in set(DTYPES.values())
}


def decode_number(number: Any) -> Any:
    if isinstance(number, list):
        return complex(float(number[0]), float(number[1]))
    return float(number) if isinstance(number, str) else number


def decode_elements(elements: list[Any], dtype: str) -> list[Any]:
    kind = DTYPES[dtype]
    return list(map(kind, map(decode_number, elements) if kind is complex else elements))


def _encode_real(real: float) -> float | str:
    return real if math.isfinite(real) else str(float(real))


def encode_elements(elements: list[Any], dtype: str) -> list[Any]:
    kind = DTYPES[dtype]
    if kind is complex:
        return [[_encode_real(z.real), _encode_real(z.imag)] for z in elements]
    # One sum finds out whether any element needs spelling, far faster than a look at each.
    if kind is float and not math.isfinite(sum(elements)):
        return list(map(_encode_real, elements))
    return elements


def flatten(elements: Any) -> list[Any]:
    """A number, a list of them, or lists of those to any depth, in row-major order."""
    flat = elements if isinstance(elements, list) else [elements]
    while flat and isinstance(flat[0], list):
        flat = list(chain.from_iterable(flat))
    return flat


def row_major_strides(sizes: Sequence[int]) -> list[int]:
    strides = [1] * len(sizes)
    for dim in range(len(sizes) - 1, 0, -1):
        strides[dim - 1] = strides[dim] * max(sizes[dim], 1)
    return strides


def storage_needed(sizes: Sequence[int], strides: Sequence[int], offset: int) -> int:
    if 0 in sizes:
        return 0
    for size, stride in zip(sizes, strides, strict=True):
        offset += (size - 1) * stride
    return offset + 1


class Input(NamedTuple):
    """An input of a case, with its defaults filled in."""

    dtype: str
    sizes: list[int]
    strides: list[int]
    offset: int
    length: int  # Of the storage.
    elements: list[Number] | dict[int, Number]  # By address if the storage is sparse.

    @classmethod
    def from_json(cls, given: Json) -> "Input":
        dtype = given.get("dtype", "float32")
        sizes = given["sizes"]
        strides = given.get("strides") or row_major_strides(sizes)
        offset = given.get("offset", 0)
        data = given.get("data")
        if isinstance(data, list):
            return cls(dtype, sizes, strides, offset, len(data), decode_elements(data, dtype))
        length = given["storage"] if "storage" in given else storage_needed(sizes, strides, offset)
        if data is not None:
            listed = zip(map(int, data), decode_elements([*data.values()], dtype), strict=True)
            return cls(dtype, sizes, strides, offset, length, dict(listed))
        first = given.get("first", 1) % _PERIOD
        counting = list(islice(cycle(_COUNTING[DTYPES[dtype]]), first, first + length))
        return cls(dtype, sizes, strides, offset, length, counting)
