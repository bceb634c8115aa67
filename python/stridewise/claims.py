"""Reads an adapter's greeting by the rules of conformance/wire/greeting.cc."""

from collections.abc import Sequence
from typing import NamedTuple

from stridewise.client import AdapterFault
from stridewise.kit.wire import DTYPES, PROTOCOL, Json

_ASPECTS = ("values", "aliasing", "strides", "all-strides", "refusals", "error-types", "messages")
_TEXTS = ("name", "version", "profile", "inputs")
_LISTS = ("ops", "dtypes", "aspects", "preserve", "generators", "features")
# Any other name in one of these is a fault.
_CLOSED = {
    "aspects": ("shape", *_ASPECTS),
    "profile": ("pytorch", "universal"),
    "inputs": ("strided", "contiguous"),
}
# In these it is ignored, since a later version may know it.
_OPEN = {
    "dtypes": tuple(DTYPES),
    "preserve": ("permutation", "three-rule"),
    "generators": ("philox", "mt19937"),
}


class Claims(NamedTuple):
    name: str
    version: str
    ops: Sequence[str] | None  # None for all.
    dtypes: Sequence[str]
    aspects: Sequence[str]
    strided: bool
    features: Sequence[str]
    ignored: Sequence[str]  # A remark on each name that is not known.

    def has(self, op: str) -> bool:
        return self.ops is None or op in self.ops


def _unknown(given: Json, choices: dict[str, tuple[str, ...]]) -> list[str]:
    return [
        f"`{field}` in its greeting has {name!r}; it takes {', '.join(known)}"
        for field, known in choices.items()
        if field in given
        for name in ([given[field]] if field in _TEXTS else given[field])
        if name not in known
    ]


def read_claims(greeting: Json) -> Claims:
    if greeting.get("protocol") != PROTOCOL:
        raise AdapterFault(f'its greeting must have "protocol": {PROTOCOL}')
    given = {field: value for field, value in greeting.items() if value is not None}
    for field in _TEXTS:
        if not isinstance(given.get(field, ""), str):
            raise AdapterFault(f"`{field}` in its greeting must be a string")
    for field in _LISTS:
        names = given.get(field, [])
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise AdapterFault(f"`{field}` in its greeting must be a list of names")
    if faults := _unknown(given, _CLOSED):
        raise AdapterFault(faults[0])
    return Claims(
        name=given.get("name", "adapter"),
        version=given.get("version", ""),
        ops=given.get("ops"),
        dtypes=[dtype for dtype in given.get("dtypes", DTYPES) if dtype in DTYPES],
        aspects=given.get("aspects", _ASPECTS),
        strided=given.get("inputs", "strided") == "strided",
        features=given.get("features", []),
        ignored=_unknown(given, _OPEN),
    )
