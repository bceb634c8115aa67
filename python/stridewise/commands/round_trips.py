"""The inputs that `stridewise doctor` sends, and what must come back."""

import itertools
import json
import math
from collections.abc import Callable, Iterator
from typing import Any

from stridewise.claims import Claims
from stridewise.kit.wire import DTYPES, Input, Json, encode_elements, storage_needed

# An answer describes only results, so an input is seen through calls that change no element.
# The arguments of each follow from the input's sizes.
IDENTITIES: dict[str, Callable[[list[int]], Json]] = {
    "alias": lambda sizes: {},
    "permute": lambda sizes: {"dims": list(range(len(sizes)))},
    "expand": lambda sizes: {"size": sizes},
    "view": lambda sizes: {"size": sizes},
    "reshape": lambda sizes: {"shape": sizes},
    "to": lambda sizes: {},
    "contiguous": lambda sizes: {},
    "clone": lambda sizes: {},
}
_MAY_COPY = ("to", "contiguous", "clone")

# Digits and largest exponent.
_FLOATS = {"float16": (11, 15), "bfloat16": (8, 127), "float32": (24, 127), "float64": (53, 1023)}

_CONTIGUOUS: dict[str, Json] = {
    "plain": {"sizes": [2, 3]},
    "rank-0": {"sizes": []},
    "empty": {"sizes": [2, 0, 3]},
    "rank-5": {"sizes": [2, 1, 3, 2, 2], "first": 120},
    "long": {"sizes": [1000]},
}
_STRIDED: dict[str, Json] = {
    "offset": {"sizes": [2, 3], "offset": 2, "storage": 11},
    "transposed": {"sizes": [2, 3], "strides": [1, 2]},
    "gaps": {"sizes": [2, 3], "strides": [9, 2], "offset": 1},
    "broadcast": {"sizes": [2, 3], "strides": [0, 1]},
    "overlapping": {"sizes": [3, 3], "strides": [1, 1]},
}


def _extremes(dtype: str) -> list[Any]:
    kind = DTYPES[dtype]
    if kind is bool:
        return [True, False]
    if kind is int:
        bits = int(dtype.partition("int")[2])
        low = 0 if dtype == "uint8" else -(1 << (bits - 1))
        return [low, low + 1, low + (1 << bits) - 2, low + (1 << bits) - 1]
    if kind is complex:
        parts = _extremes("float32" if dtype == "complex64" else "float64")
        return list(map(complex, parts, reversed(parts)))
    digits, exponent = _FLOATS[dtype]
    step = 2.0 ** (1 - digits)
    largest, least = (2 - step) * 2.0**exponent, 2.0 ** (1 - exponent)
    whole = 2.0 ** min(exponent, 60)  # Some languages print it as an integer with other digits.
    return [1 + step, largest, -largest, whole, least, least * step, -0.0, math.inf, math.nan]


def inputs(claims: Claims, dtype: str) -> Iterator[tuple[str, Json]]:
    for name, given in (_CONTIGUOUS | _STRIDED if claims.strided else _CONTIGUOUS).items():
        yield name, {"dtype": dtype, **given}
    data = encode_elements(_extremes(dtype), dtype)
    yield "extremes", {"dtype": dtype, "sizes": [len(data)], "data": data}
    if "sparse" in claims.features and claims.strided:
        sparse = {"7": data[0], "1007": data[1]}
        layout = {"sizes": [2], "strides": [1000], "offset": 7}
        yield "sparse", {"dtype": dtype, **layout, "storage": 2000, "data": sparse}


def identity_steps(claims: Claims, sizes: list[int]) -> list[Json]:
    ops = list(filter(claims.has, IDENTITIES))
    ops = [op for op in ops if op not in _MAY_COPY] or ops  # A copy hides the input's layout.
    return [{"op": op, "self": "x", **IDENTITIES[op](sizes)} for op in ops]


def _same(sent: Any, got: Any) -> bool:
    if isinstance(sent, list):
        return isinstance(got, list) and len(got) == len(sent) and all(map(_same, sent, got))
    if isinstance(sent, float) and sent == got:
        return math.copysign(1, sent) == math.copysign(1, got)
    return bool(sent == got)


def _elements_fault(sent: list[Any], got: Any, dtype: str) -> str | None:
    if not isinstance(got, list):
        return "came back with no list of elements"
    if len(got) != len(sent):
        return f"came back with {len(got)} elements, not {len(sent)}"
    for i, (want, have) in enumerate(zip(encode_elements(sent, dtype), got, strict=True)):
        if not _same(want, have):
            return f"came back with {json.dumps(have)} for element {i}, not {json.dumps(want)}"
    return None


def _layout_fault(sent: Input, entry: Json) -> str | None:
    strides, offset = entry.get("strides"), entry.get("offset")
    if not isinstance(strides, list) or len(strides) != len(sent.sizes) or offset is None:
        return "it claims strides, so a result needs `strides`, one a dimension, and `offset`"
    dims = zip(sent.sizes, sent.strides, strides, strict=True)
    moved = offset != sent.offset or any(size > 1 and want != have for size, want, have in dims)
    if moved and storage_needed(sent.sizes, sent.strides, sent.offset):
        return (
            f"strides {sent.strides} and offset {sent.offset} came back as {strides} and "
            f"{offset}; both count elements, not bytes"
        )
    return None


def entry_fault(claims: Claims, sent: Input, op: str, entry: Json) -> str | None:
    """What is wrong with the result of an identity on `sent`."""
    if entry.get("kind") != "dense":
        detail = entry.get("message") or entry.get("reason") or "no reason given"
        return f"{op} answered `{entry.get('kind')}`: {detail}"
    if entry.get("dtype") != sent.dtype:
        return f"it came back as {entry.get('dtype')}; the library may need a switch to keep it"
    if entry.get("sizes") != sent.sizes:
        return f"it came back with sizes {entry.get('sizes')}"
    if "values" in claims.aspects:
        steps = (
            [i * stride for i in range(size)]
            for size, stride in zip(sent.sizes, sent.strides, strict=True)
        )
        values = [sent.elements[sent.offset + sum(index)] for index in itertools.product(*steps)]
        if fault := _elements_fault(values, entry.get("values"), sent.dtype):
            return f"it {fault}"
    if op in _MAY_COPY:
        return None
    if "aliasing" in claims.aspects and entry.get("aliases") != "x":
        return f'a view of it has `aliases` {json.dumps(entry.get("aliases"))}, not "x"'
    return _layout_fault(sent, entry) if {"strides", "all-strides"} & {*claims.aspects} else None


def storage_fault(claims: Claims, sent: Input, answer: Json) -> str | None:
    if not {"values", "aliasing"} <= {*claims.aspects}:
        return None
    storages = answer.get("storages")
    got = storages.get("x") if isinstance(storages, dict) else None
    if isinstance(sent.elements, dict):
        elements = list(sent.elements.values())
        got = [got.get(str(at)) for at in sent.elements] if isinstance(got, dict) else None
    else:
        elements = sent.elements
    fault = _elements_fault(elements, got, sent.dtype)
    return fault and f"its entry in `storages` {fault}"
