"""Padding and packing, with narrow and wide rows."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from stridewise.bench.workload import OURS, SIZES, SMALL, Route, Workload, step
from stridewise.kit.wire import Json

_MASK = "lib.arange(longest) < lengths[:, None]"
_MASK_FROM_STARTS = "((at := lib.arange(longest)) >= starts[:, None]) & (at < ends[:, None])"

# NumPy is fastest with a mask over an array whose items are whole rows.
_NUMPY = f"""
def items(array):
    return array.view(f"V{{4 * width}}" if width > 1 else "u4")[..., 0]
def floats(array):
    return array[..., None].view("f4")
def pad():
    out = lib.zeros((len(lengths), longest), items(values).dtype)
    out[{_MASK}] = items(values)
    return floats(out)
"""
_TORCH = f"""
def pad():
    out = values.new_zeros(len(lengths), longest, width)
    out[{_MASK}] = values
    return out
"""
_PADDED = "padded(values, lengths, longest)"
_PARTS = "parts = values.split(lengths.tolist())"


def _ak_rows(starts: str, stops: str, content: str) -> str:
    """Awkward is fastest with each component as one flat list."""
    parts = (
        f"lib.index.Index({starts}), lib.index.Index({stops}), lib.contents.NumpyArray({content})"
    )
    return f"rows = lib.Array(lib.contents.ListArray({parts}))"


def _ak_flatten(first: str) -> Route:
    starts = f"({first} + numpy.arange(len(lengths)) * longest) * width"
    setup = f"first = {starts}; " + _ak_rows("first", "first + lengths * width", "x.ravel()")
    return Route(
        "awkward",
        "lib.to_numpy(lib.flatten(rows))",
        setup=setup,
        observe="result.reshape(-1, width)",
    )


class _Batch:
    """Lengths drawn evenly from 1 to `longest`, so about half of the padded tensor is padding."""

    def __init__(self, rng: Random, size: str, width: int, padded_bytes: int) -> None:
        self.size, self.width = size, width
        self.longest = rng.randint(24, 72) if width == 1 else rng.randint(12, 40)
        if size == SMALL and width > 1:
            self.longest = 4
        batch = max(2, padded_bytes // (4 * width * self.longest))
        self.draws = np.random.default_rng(rng.getrandbits(64))
        self.lengths = self.draws.integers(1, self.longest, batch, endpoint=True)
        self.lengths[0] = self.longest
        self.offsets = np.concatenate(([0], self.lengths.cumsum()))
        self.total = int(self.offsets[-1])
        self.padded = [batch, self.longest, width]
        self.padded_bytes = 4 * batch * self.longest * width
        self.packed_bytes = 4 * self.total * width

    def workload(
        self, name: str, steps: list[Json], expect: str, routes: list[Route], **constants: Any
    ) -> Workload:
        pads = name.startswith("pad")
        packed = pads or name == "from-list"
        sizes = [self.total, self.width] if packed else self.padded
        return Workload(
            "jagged",
            f"{name}-width-{self.width}/float32",
            self.size,
            f"{len(self.lengths)} rows of 1 to {self.longest}, width {self.width}",
            inputs={"values" if packed else "x": {"dtype": "float32", "sizes": sizes}},
            steps=steps,
            expect=expect,
            dtype="float32",
            routes=routes,
            read=self.packed_bytes + self.offsets.nbytes,
            written=self.padded_bytes if pads else self.packed_bytes,
            constants={
                **{key: getattr(self, key) for key in ("lengths", "offsets", "longest", "total")},
                "width": self.width,
                **constants,
            },
        )


def _pad(batch: _Batch) -> Workload:
    make = "nested = lib.nested.nested_tensor_from_jagged(values, offsets{})"
    ak_pad = "lib.to_numpy(lib.fill_none(lib.pad_none(rows, longest * width, clip=True), zero))"
    ak_rows = _ak_rows("offsets[:-1] * width", "offsets[1:] * width", "values.ravel()")
    arguments = "(values, [offsets], [longest], 0.0)"
    return batch.workload(
        "pad",
        [
            {
                "name": "nested",
                "op": "nested_tensor_from_jagged",
                "values": "values",
                "offsets": batch.offsets,
            },
            step("y", "to_padded_tensor", "nested", padding=0, output_size=batch.padded),
        ],
        _PADDED,
        [
            Route(OURS, "nested.to_padded_tensor(0.0)", setup=make.format("")),
            Route(
                "torch", "nested.to_padded_tensor(0.0)", setup=make.format(", max_seqlen=longest")
            ),
            Route("torch", f"lib.ops.aten._jagged_to_padded_dense_forward.default{arguments}"),
            Route("torch", "pad()", setup=_TORCH),
            Route("numpy", "pad()", setup=_NUMPY),
            Route("fbgemm", f"lib.jagged_to_padded_dense_forward{arguments}"),
            Route(
                "awkward",
                ak_pad,
                setup=f"zero = numpy.float32(0); {ak_rows}",
                observe="result.reshape(-1, longest, width)",
            ),
        ],
    )


def _unpad(batch: _Batch) -> Workload:
    arguments = "(x, [offsets], total)"
    return batch.workload(
        "unpad",
        [step("y", "padded_to_jagged", "x", lengths=batch.lengths)],
        f"x[{_MASK}]",
        [
            Route(OURS, "lib.padded_to_jagged(x, lengths)", observe="result.values()"),
            Route("torch", f"lib.ops.aten._padded_dense_to_jagged_forward.default{arguments}"),
            Route("torch", f"x[{_MASK}]"),
            Route("numpy", f"floats(items(x)[{_MASK}])", setup=_NUMPY),
            Route("fbgemm", f"lib.dense_to_jagged_forward{arguments}"),
            _ak_flatten("0"),
        ],
    )


def _pack(batch: _Batch) -> Workload:
    """Closes the holes that `nested.narrow` leaves."""
    starts = batch.draws.integers(0, batch.longest - batch.lengths, endpoint=True)
    narrow = "nested = lib.nested.narrow(x, 1, starts, lengths, layout=lib.jagged)"
    return batch.workload(
        "close-holes",
        [
            step(
                "nested",
                "nested_narrow",
                "x",
                dim=1,
                start=starts,
                length=batch.lengths,
                layout="jagged",
            ),
            step("y", "contiguous", "nested"),
        ],
        f"x[{_MASK_FROM_STARTS}]",
        [
            Route(OURS, "nested.contiguous()", setup=narrow, observe="result.values()"),
            Route("torch", "nested.contiguous()", setup=narrow, observe="result.values()"),
            Route("torch", f"x[{_MASK_FROM_STARTS}]"),
            Route("numpy", f"floats(items(x)[{_MASK_FROM_STARTS}])", setup=_NUMPY),
            _ak_flatten("starts"),
        ],
        starts=starts,
        ends=starts + batch.lengths,
    )


def _pad_strided(batch: _Batch) -> Workload:
    make = f"{_PARTS}; nested = lib.nested.nested_tensor(list(parts))"
    own = [Route(name, "nested.to_padded_tensor(0.0)", setup=make) for name in (OURS, "torch")]
    others = [route for route in _pad(batch).routes if not route.code.startswith("nested.")]
    return batch.workload("pad-strided", [], _PADDED, own + others)


def _from_list(batch: _Batch) -> Workload:
    ours = "lib.nested.nested_tensor(parts, layout=lib.jagged)"
    routes = [
        Route(OURS, ours, setup=_PARTS, observe="result.values()"),
        Route("torch", "lib.cat(parts)", setup=_PARTS),
        Route("numpy", "lib.concatenate(parts)", setup="parts = lib.split(values, offsets[1:-1])"),
    ]
    return batch.workload("from-list", [], "values", routes)


def workloads(rng: Random, size: str) -> Iterator[Workload]:
    for width in (1, 128):
        yield _pad(_Batch(rng, size, width, SIZES[size]))
        yield _unpad(_Batch(rng, size, width, 2 * SIZES[size]))
        yield _pack(_Batch(rng, size, width, 2 * SIZES[size]))
    yield _pad_strided(_Batch(rng, size, 128, SIZES[size]))
    yield _from_list(_Batch(rng, size, 128, 2 * SIZES[size]))
