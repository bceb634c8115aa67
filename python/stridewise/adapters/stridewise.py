"""Our own Python module, so that the suite and the fuzzer also test the binding."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import stridewise as sw
from stridewise import kit
from stridewise.kit.wire import MAX_LISTED_ELEMENTS


class Stridewise(kit.Adapter):
    name = "stridewise"
    version = sw.__version__
    profile = "pytorch"
    refusals = (RuntimeError, IndexError, ValueError, TypeError, AssertionError)
    aspects = (
        "values",
        "aliasing",
        "strides",
        "all-strides",
        "refusals",
        "error-types",
        "messages",
    )
    preserve = ("permutation", "three-rule")
    generators = ("philox", "mt19937")

    def __init__(self) -> None:
        self.dtypes = {dtype.name: dtype for dtype in sw.dtype}
        self.ops = {op: getattr(sw.Tensor, op, None) or getattr(sw, op) for op in sw.OPS}
        for op in ("rand_like", "randn_like", "randint_like"):
            self.ops[op] = partial(self.ops[op], seed=0)  # The module would draw a fresh one.

    def make(self, elements: list[Any], dtype: sw.dtype) -> sw.Tensor:
        return sw.tensor(elements, dtype)

    def allocate(self, length: int, dtype: sw.dtype) -> sw.Tensor:
        try:
            return sw.empty(length, dtype=dtype)
        except RuntimeError as error:
            raise kit.Unsupported(f"no memory for {length} elements") from error

    def as_strided(
        self, flat: sw.Tensor, sizes: list[int], strides: list[int], offset: int
    ) -> sw.Tensor:
        return flat.as_strided(sizes, strides, offset)

    def layout(self, tensor: sw.Tensor) -> tuple[Sequence[int], int]:
        return tensor.stride(), tensor.storage_offset()

    def storage(self, tensor: sw.Tensor) -> Hashable:
        return tensor.storage_id()

    def read_storage(self, flat: sw.Tensor) -> Any:
        whole = flat.storage()
        return whole.tolist() if len(whole) <= MAX_LISTED_ELEMENTS else None

    def nested(self, result: sw.Tensor) -> kit.Nested | None:
        if not result.is_nested:
            return None
        if result.layout is sw.strided:
            return kit.Nested("strided", result.unbind(), result)
        lengths = result.lengths()
        rows = result.offsets().tolist(), None if lengths is None else lengths.tolist()
        return kit.Nested("jagged", result.unbind(), result, *rows)

    def use_edition(self, preserve: str) -> None:
        sw.set_default_preserve(sw.preserve[preserve.replace("-", "_")])

    def unsupported(self, error: BaseException) -> bool:
        return isinstance(error, sw.Unsupported)


if __name__ == "__main__":
    kit.serve(Stridewise())
