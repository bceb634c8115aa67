"""Lays the elements of results out along their storage, and marks where two results differ."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from stridewise.kit.wire import Input, Json, encode_elements

_SHOWN = 48  # Elements of one result.
_LEAD = 8  # Of those, how many come before the first difference.
_LONGEST_GAP = 6  # Unused addresses that are drawn one by one.
_UNKNOWN = object()  # A value that the implementation does not give.


class _Element(NamedTuple):
    label: str
    address: int | None
    value: Any


class Cell(NamedTuple):
    address: int | None = None
    label: str = ""  # The indices that lie here.
    value: str = ""
    shade: float | None = None  # From 0 for the first element shown to 1 for the last.
    differs: bool = False
    skips: bool = False  # It stands for many addresses.


class Picture(NamedTuple):
    facts: list[tuple[str, str, bool]]  # Each has a name, a value, and whether it differs.
    cells: list[Cell]
    note: str


def _parts(entry: Json) -> list[Json]:
    parts: list[Json] = entry.get("components") or entry.get("items") or []
    return [entry] if entry["kind"] == "dense" else parts


def _index(position: int, sizes: list[int]) -> list[int]:
    index = []
    for size in reversed(sizes):
        position, along = divmod(position, size)
        index.append(along)
    return index[::-1]


def _values(entry: Json) -> list[Any]:
    if entry["kind"] == "storage":
        values = entry["values"]
        return list(values.values()) if isinstance(values, dict) else values
    return [value for part in _parts(entry) for value in part.get("values", [])]


def _count(entry: Json) -> int:
    if entry["kind"] == "storage":
        return len(entry["values"])
    return sum(max(0, math.prod(part["sizes"])) for part in _parts(entry))


def _elements(entry: Json, start: int) -> Iterator[_Element]:
    """In row-major order, from that position on."""
    if entry["kind"] == "storage":
        values = entry["values"]
        pairs = values.items() if isinstance(values, dict) else enumerate(values)
        yield from (_Element(f"@{at}", int(at), value) for at, value in islice(pairs, start, None))
    for number, part in enumerate(_parts(entry)):
        sizes, strides, values = part["sizes"], part.get("strides"), part.get("values", [])
        count = max(0, math.prod(sizes))
        for position in range(start, count):
            index = _index(position, sizes)
            label = ",".join(map(str, index))
            address = None
            if strides is not None and len(strides) == len(sizes):
                address = part.get("offset", 0) + sum(map(int.__mul__, index, strides))
            yield _Element(
                f"[{label}]" if part is entry else f"{number}:[{label}]",
                address,
                values[position] if position < len(values) else _UNKNOWN,
            )
        start = max(0, start - count)


def _spelt(value: Any, digits: int = 17) -> str:
    """Equal numbers are spelt alike, but for the sign of zero."""
    if value is _UNKNOWN or value is None:
        return "?" if value is None else ""
    if isinstance(value, list) and len(value) == 2:
        return f"{_spelt(value[0], digits)}+{_spelt(value[1], digits)}j".replace("+-", "-")
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def _values_differ(one: Any, other: Any) -> bool:
    return one is not None and other is not None and _spelt(one) != _spelt(other)


def _tuple(numbers: list[int]) -> str:
    return f"({', '.join(map(str, numbers[:16]))}{', …' if len(numbers) > 16 else ''})"


def _facts(entry: Json) -> dict[str, str]:
    kind, parts = entry["kind"], _parts(entry)
    if kind == "storage":
        return {"storage": f"all of {entry['name']}'s, after the last step"}
    facts = {"result": f"{entry['layout']} nested" if kind == "nested" else kind}
    for key in ("type", "message", "reason", "value", "dtype"):
        if key in entry:
            facts[key] = _spelt(entry[key])[:2000]
    for key in ("sizes", "strides", "offset"):
        each = [_tuple(p[key]) if key != "offset" else str(p[key]) for p in parts[:6] if key in p]
        if each:
            facts[key] = "; ".join(each) + (f"; … ({len(parts)} in all)" if len(parts) > 6 else "")
    for key in ("offsets", "lengths"):
        if entry.get(key) is not None:
            facts[key] = _tuple(entry[key])
    if "aliases" in (first := parts[0] if kind == "list" and parts else entry):
        facts["storage"] = f"shared with {first['aliases']}" if first["aliases"] else "new"
    return facts


def _cells(elements: list[_Element], marked: set[str], digits: int, whole: bool) -> list[Cell]:
    def cell(address: int | None, positions: list[int]) -> Cell:
        labels = [elements[position].label for position in positions]
        shown = [label for label in labels[:2] if not label.startswith("@")]
        telling = next((p for p in positions if elements[p].label in marked), positions[0])
        return Cell(
            address,
            " ".join(shown) + (f" +{len(labels) - 2}" if len(labels) > 2 else ""),
            _spelt(elements[telling].value, digits)[:40],
            round(positions[0] / max(1, len(elements) - 1), 2),
            differs=not marked.isdisjoint(labels),
        )

    by_address = defaultdict(list)
    for position, element in enumerate(elements):
        if element.address is None:
            return [cell(None, [position]) for position in range(len(elements))]
        by_address[element.address].append(position)
    cells, free = [], 0
    for address in sorted(by_address):
        if address - free > (_LONGEST_GAP if whole else 0):
            cells.append(Cell(skips=True))
        else:
            cells += map(Cell, range(free, address))
        cells.append(cell(address, by_address[address]))
        free = address + 1
    return cells


def _window(entry: Json, start: int) -> list[_Element]:
    elements = list(islice(_elements(entry, start), _SHOWN))
    if entry["kind"] == "list" and not all(item.get("aliases") for item in entry["items"]):
        return [element._replace(address=None) for element in elements]  # No one storage.
    return elements


def _picture(entry: Json, other: Json, kind: str, start: int = 0) -> Picture:
    facts, their_facts = _facts(entry), _facts(other)
    elements, theirs = _window(entry, start), {e.label: e for e in _window(other, start)}
    compared = [(e, theirs[e.label]) for e in elements if e.label in theirs]
    marked: set[str] = set()
    if kind == "values":
        marked = {mine.label for mine, its in compared if _values_differ(mine.value, its.value)}
    elif kind == "strides":
        marked = {mine.label for mine, its in compared if mine.address != its.address}
    elif kind == "shape" and max(_count(entry), _count(other)) <= _SHOWN:
        marked = {element.label for element in elements} - theirs.keys()
    # As many digits as it takes to show each difference.
    told_apart = [(m.value, i.value) for m, i in compared if m.label in marked and kind == "values"]
    digits = next(
        (d for d in (5, 9) if all(_spelt(a, d) != _spelt(b, d) for a, b in told_apart)), 17
    )

    count, notes = _count(entry), []
    if len(elements) < count:
        notes.append(f"Elements {start:,} to {start + len(elements) - 1:,} of {count:,}.")
    if any(element.address is None for element in elements):
        notes.append("In row-major order: their addresses are not known.")
    if count == 0 and entry["kind"] in ("dense", "nested", "list", "storage"):
        notes.append("It has no elements.")
    return Picture(
        [(name, fact, their_facts.get(name, fact) != fact) for name, fact in facts.items()],
        _cells(elements, marked, digits, whole=len(elements) == count),
        " ".join(notes),
    )


def compare(group: Json) -> tuple[Picture | None, Picture | None]:
    """The expected and the actual result of a finding."""
    expected, actual, kind = group["expected"], group["actual"], group["kind"]
    if expected is None or actual is None:
        return expected and _picture(expected, expected, ""), actual and _picture(
            actual, actual, ""
        )
    start = 0
    if expected["kind"] == "storage":
        kind = "values"
    elif kind == "values" and (group["op"] or "").startswith("rand"):
        kind = ""  # Other numbers than the reference's need not be wrong.
    if kind == "values" and _count(expected) > _SHOWN:
        pairs = enumerate(zip(_values(expected), _values(actual), strict=False))
        first = next((at for at, (a, b) in pairs if a != b and _values_differ(a, b)), 0)
        start = max(0, first - _LEAD)
    return _picture(expected, actual, kind, start), _picture(actual, expected, kind, start)


def of_input(given: Json) -> Picture:
    """As it is before the first step."""
    built = Input.from_json(given)
    entry = {"kind": "dense", **built._asdict()}
    stored = built.elements

    def value(address: int | None) -> Any:
        if address is None or (isinstance(stored, dict) and address not in stored):
            return None
        return encode_elements([stored[address]], built.dtype)[0]

    entry["values"] = [value(element.address) for element in _window(entry, 0)]
    picture = _picture(entry, entry, "")
    # What lies between its elements shows where a wrong value came from.
    cells = [
        cell if cell.label or cell.skips else cell._replace(value=_spelt(value(cell.address), 5))
        for cell in picture.cells
    ]
    return picture._replace(facts=picture.facts[1:], cells=cells)
