"""Runs one case on an adapter and describes what it made."""

import math
from collections.abc import Hashable
from functools import partial
from typing import Any

from stridewise.kit import errors, wire
from stridewise.kit.adapter import Adapter, Nested, Unreadable, Unsupported
from stridewise.kit.wire import Input, Json

TENSOR_ARGUMENTS = frozenset({"self", "src", "other", "out", "the_template", "values"})
_SCALAR_ARGUMENTS = frozenset({"value", "fill_value", "padding"})


class _Skipped(Exception):
    """The step needs a name that an earlier one failed to make."""


class Execution:
    """The tensors of one case, by name."""

    def __init__(self, adapter: Adapter, inputs: Json) -> None:
        self.adapter = adapter
        self.values: dict[str, Any] = {}
        self._caught: tuple[type[BaseException], ...] = (Exception, *adapter.refusals)
        self._with_values = "values" in adapter.aspects
        self._with_aliases = "aliasing" in adapter.aspects
        self._with_strides = "strides" in adapter.aspects or "all-strides" in adapter.aspects
        self._earliest_names: dict[Hashable, str] = {}
        self._storages: dict[str, tuple[Input, Any]] = {}
        for name, given in inputs.items():
            self._build(name, Input.from_json(given))

    def prepare(self, step: Json, values: dict[str, Any] | None = None) -> "partial[Any]":
        """The step's call, with its arguments in the library's own terms, ready to run or time."""
        values = self.values if values is None else values
        options = self.adapter.options
        arguments = {}
        for key, given in step.items():
            if key == "op" or key == "name" or given is None:
                continue
            if key in TENSOR_ARGUMENTS:
                given = _lookup(values, given)
            elif key == "tensors":
                given = [_lookup(values, name) for name in given]
            elif key in _SCALAR_ARGUMENTS:
                given = wire.decode_number(given)
            elif key == "dtype":
                given = _choose(self.adapter.dtypes, given)
            elif key in options:
                given = _choose(options[key], given)
            arguments[key] = given
        op = step["op"]
        function = _item_at if op == "item_at" else _choose(self.adapter.ops, op)
        if "self" in arguments:
            return partial(function, arguments.pop("self"), **arguments)
        return partial(function, **arguments)

    def run(self, step: Json, observed: bool = True) -> Json:
        """Runs a step, binds its name, and returns its entry."""
        op = step["op"]
        try:
            call = self.prepare(step)
        except _Skipped:
            return {"kind": "skipped"}
        except Unsupported as reason:
            return errors.unsupported(reason)
        try:
            result = call()
            if observed:
                self.adapter.synchronize(result)
        except self._caught as error:
            if op == "item_at" and isinstance(error, IndexError):
                return {"kind": "error", "type": "IndexError", "message": str(error)}
            return errors.failure(self.adapter, op, call, error)
        return self._record(step, result, observed)

    def run_compiled(self, steps: list[Json], kept: list[str], observed: bool) -> list[Json]:
        """Runs steps as one compiled function, which hands back the last and the `kept` results."""
        *earlier, last = steps

        def chain(given: dict[str, Any]) -> tuple[list[Any], Any]:
            values = dict(given)
            for step in earlier:
                values[step.get("name", "")] = self.prepare(step, values)()
            return [values[name] for name in kept], self.prepare(last, values)()

        call = partial(self.adapter.compile(chain), self.values)
        try:
            results, result = call()
            self.adapter.synchronize(result)
        except self._caught as error:
            entry = errors.failure(self.adapter, last["op"], call, error)
        else:
            for name, value in zip(kept, results, strict=True):
                self.bind(name, value)
            entry = self._record(last, result, observed)
        return [{"kind": "unobserved"}] * len(earlier) + [entry]

    def _record(self, step: Json, result: Any, observed: bool) -> Json:
        try:
            entry = self.describe(result) if observed else {"kind": "unobserved"}
            # Bound only now, because a result does not alias itself.
            if "name" in step:
                self.bind(step["name"], result)
        except Unsupported as reason:
            return errors.unsupported(reason)
        except Exception as error:
            return errors.adapter_error(error, f"describing the result of {step['op']}")
        return entry

    def bind(self, name: str, value: Any) -> None:
        self.values[name] = value
        if self._with_aliases and not isinstance(value, (bool, list, tuple)):
            nested = self.adapter.nested(value)
            storage = self.adapter.storage(value if nested is None else nested.buffer)
            self._earliest_names.setdefault(storage, name)

    def describe(self, result: Any) -> Json:
        if result is None:
            raise TypeError("the function returned None; an op that writes returns its destination")
        if isinstance(result, bool):
            return {"kind": "scalar", "value": result}
        if isinstance(result, (list, tuple)):
            return {"kind": "list", "items": [self._describe_dense(item) for item in result]}
        nested = self.adapter.nested(result)
        return self._describe_dense(result) if nested is None else self._describe_nested(nested)

    def storages(self) -> Json:
        """Every input's storage as it is now, if the claims call for that."""
        if not (self._with_values and self._with_aliases):
            return {}
        storages: Json = {}
        for name, (given, flat) in self._storages.items():
            if isinstance(given.elements, dict):
                storages[name] = {
                    str(at): _encode(self.adapter.read(flat[at : at + 1]), given.dtype)[0]
                    for at in given.elements
                }
            elif (elements := self.adapter.read_storage(flat)) is not None:
                storages[name] = _encode(elements, given.dtype)
        return storages

    def _build(self, name: str, given: Input) -> None:
        adapter = self.adapter
        dtype = _choose(adapter.dtypes, given.dtype)
        if isinstance(given.elements, list):
            flat = adapter.make(given.elements, dtype)
        elif adapter.defines("allocate"):
            flat = adapter.allocate(given.length, dtype)
            for at, element in given.elements.items():
                flat[at : at + 1] = adapter.make([element], dtype)
        else:
            raise Unsupported("a sparse storage")
        try:
            tensor = self._lay_out(flat, given)
        except adapter.refusals as error:
            if math.prod(filter(None, given.sizes)) < 2**31:
                raise
            raise Unsupported("an empty or expanded input with vast sizes") from error
        self._storages[name] = given, flat
        self.bind(name, tensor)

    def _lay_out(self, flat: Any, given: Input) -> Any:
        if self.adapter.defines("as_strided"):
            return self.adapter.as_strided(flat, given.sizes, given.strides, given.offset)
        if not _fills_its_storage(given):
            raise Unsupported("an input that is not contiguous")
        return self.adapter.shape(flat, given.sizes)

    def _dtype_name(self, tensor: Any) -> str:
        dtype = self.adapter.dtype(tensor)
        # A result may have a dtype that the adapter does not claim: that is a finding.
        name = str(dtype).rpartition(".")[2]
        if name in wire.DTYPES:
            return name
        for name, claimed in self.adapter.dtypes.items():
            if claimed == dtype:
                return name
        raise TypeError(f"the dtype {dtype} is none of the adapter's dtypes")

    def _describe_dense(self, tensor: Any) -> Json:
        adapter = self.adapter
        dtype = self._dtype_name(tensor)
        sizes = adapter.sizes(tensor)
        if not all(-(2**63) <= size < 2**63 for size in sizes):
            raise Unsupported("a size beyond int64, which the library has and the protocol lacks")
        entry: Json = {"kind": "dense", "dtype": dtype, "sizes": sizes}
        if self._with_strides:
            entry["strides"], entry["offset"] = adapter.layout(tensor)
        if self._with_aliases:
            entry["aliases"] = self._earliest_names.get(adapter.storage(tensor))
        if self._with_values:
            count = math.prod(sizes)
            if count == 0:
                entry["values"] = []
            # A negative size is a finding, and reading such a tensor could make it a crash.
            elif count <= wire.MAX_LISTED_ELEMENTS and min(sizes, default=0) >= 0:
                elements = adapter.read(tensor)
                if elements is not None:
                    entry["values"] = _encode(elements, dtype)
        return entry

    def _describe_nested(self, nested: Nested) -> Json:
        shared: Json = {"dtype": self._dtype_name(nested.buffer)}
        if self._with_aliases:
            shared["aliases"] = self._earliest_names.get(self.adapter.storage(nested.buffer))
        components = [
            {"kind": "dense", **shared, **component._asdict()}
            if isinstance(component, Unreadable)
            else self._describe_dense(component)
            for component in nested.components
        ]
        entry = {"kind": "nested", "layout": nested.layout, **shared, "components": components}
        if nested.offsets is not None:
            entry["offsets"], entry["lengths"] = nested.offsets, nested.lengths
        return entry


def _lookup(values: dict[str, Any], name: str) -> Any:
    if name not in values:
        raise _Skipped
    return values[name]


def _choose(choices: Any, name: str) -> Any:
    if name not in choices:
        raise Unsupported(f"the adapter has no {name}")
    return choices[name]


def _encode(elements: Any, dtype: str) -> list[Any]:
    return wire.encode_elements(wire.flatten(elements), dtype)


def _fills_its_storage(given: Input) -> bool:
    if given.length != math.prod(given.sizes):
        return False
    dims = zip(given.sizes, given.strides, wire.row_major_strides(given.sizes), strict=True)
    return given.length == 0 or all(size == 1 or have == want for size, have, want in dims)


def _item_at(items: Any, index: int) -> Any:
    if not isinstance(items, (list, tuple)):
        raise Unsupported("item_at of something that is not a list")
    return items[index]
