"""PyTorch in eager mode, on the CPU or any other device."""

import argparse
import importlib
import logging
import warnings
from collections.abc import Callable, Hashable, Sequence
from ctypes import c_int64
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from stridewise import kit
from stridewise.kit.wire import MAX_LISTED_ELEMENTS, storage_needed

aten = torch.ops.aten


def _indices(numbers: Any, beside: Tensor) -> Any:
    """A list as the tensor that PyTorch takes in its place."""
    if isinstance(numbers, list):
        return torch.tensor(numbers, dtype=torch.int64, device=beside.device)
    return numbers


def _alias(x: Tensor) -> Any:
    # The jagged layout has the op only under this name.
    return x.detach() if x.layout == torch.jagged else aten.alias.default(x)


def _nested_from_jagged(values: Tensor, offsets: list[int], lengths: Any = None) -> Tensor:
    return torch.nested.nested_tensor_from_jagged(
        values, _indices(offsets, values), _indices(lengths, values)
    )


def _nested_narrow(x: Tensor, dim: int, start: Any, length: Any, **layout: Any) -> Tensor:
    return torch.nested.narrow(x, dim, _indices(start, x), _indices(length, x), **layout)


def _padded_to_jagged(x: Tensor, lengths: list[int]) -> Any:
    # PyTorch has the op, but no public name for it.
    internal = importlib.import_module("torch.nested._internal.nested_tensor")
    offsets = list(accumulate(lengths, initial=0))
    return internal.nested_from_padded(x, _indices(offsets, x), sum_S=offsets[-1])


def _seeded(fill: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def draw(x: Tensor, seed: int = 0, generator: str = "philox", **arguments: Any) -> Tensor:
        # On the CPU the two are the same, but `torch.manual_seed` takes far longer than the fill.
        (torch.default_generator if x.is_cpu else torch).manual_seed(seed)
        return fill(x, **arguments)

    return draw


def _method(name: str) -> Callable[..., Any]:
    return lambda x, **arguments: getattr(x, name)(**arguments)


# Methods whose parameters have their ATen names.
_METHODS = """
    reshape flatten unflatten squeeze unsqueeze transpose permute movedim narrow select diagonal
    unfold as_strided unbind split chunk is_contiguous contiguous clone to flip fill_ resize_
    resize_as_ to_padded_tensor
""".split()  # noqa: SIM905

OPS: dict[str, Callable[..., Any]] = {
    **{name: _method(name) for name in _METHODS},
    "alias": _alias,
    "view": lambda x, size: x.view(size),
    "view_dtype": lambda x, dtype: x.view(dtype),
    "expand": lambda x, size: x.expand(size),
    "slice": aten.slice.Tensor,
    "is_non_overlapping_and_dense": aten.is_non_overlapping_and_dense.default,
    "narrow_copy": torch.narrow_copy,
    "cat": torch.cat,
    "neg": torch.neg,
    "add": torch.add,
    "copy_": lambda x, src: x.copy_(src),
    "empty_like": torch.empty_like,
    "zeros_like": torch.zeros_like,
    "ones_like": torch.ones_like,
    "full_like": torch.full_like,
    "rand_like": _seeded(torch.rand_like),
    "randn_like": _seeded(torch.randn_like),
    "randint_like": _seeded(
        lambda x, high, low=0, **rest: torch.randint_like(x, low, high, **rest)
    ),
    "nested_tensor": lambda tensors, **layout: torch.nested.nested_tensor(tensors, **layout),
    "nested_tensor_from_jagged": _nested_from_jagged,
    "nested_narrow": _nested_narrow,
    "padded_to_jagged": _padded_to_jagged,
}

_FORMATS = ("contiguous_format", "channels_last", "channels_last_3d", "preserve_format")


class Torch(kit.Adapter):
    name = "torch"
    version = torch.__version__
    profile = "pytorch"
    refusals: tuple[type[BaseException], ...] = (
        RuntimeError,
        IndexError,
        ValueError,
        TypeError,
        AssertionError,
        OverflowError,
    )

    def __init__(self, device: str = "cpu") -> None:
        self.device = torch.device(device)
        self.on_cpu = self.device.type == "cpu"
        torch.empty(1, device=self.device)  # A device that is not there must fail at start-up.
        if self.device.index:  # `synchronize` waits for the current device, at first number 0.
            torch.get_device_module(self.device).set_device(self.device)
        self.dtypes = {name: getattr(torch, name) for name in kit.DTYPES if self._has(name)}
        self.options = {
            "memory_format": {name: getattr(torch, name) for name in _FORMATS},
            "layout": {"strided": torch.strided, "jagged": torch.jagged},
        }
        self.ops = {
            **OPS,
            "empty_strided": lambda **given: torch.empty_strided(**given, device=self.device),
        }
        self.aspects = ["values", "aliasing", "strides", "all-strides", "refusals", "error-types"]
        if self.on_cpu:
            # Other devices word their errors in their own way, and have generators of their own.
            self.aspects.append("messages")
            self.generators = ["mt19937"]
        else:
            self.name = f"torch-{self.device.type}"

    def drop_ops(self, *words: str) -> None:
        """Gives up the ops whose names hold any of these."""
        self.ops = {op: f for op, f in self.ops.items() if not any(word in op for word in words)}

    def _has(self, dtype: str) -> bool:
        try:
            torch.empty(1, dtype=getattr(torch, dtype), device=self.device)
        except (RuntimeError, TypeError):
            return False
        return True

    def make(self, elements: list[Any], dtype: torch.dtype) -> Tensor:
        return torch.tensor(elements, dtype=dtype, device=self.device)

    def allocate(self, length: int, dtype: torch.dtype) -> Tensor:
        try:
            return torch.empty(length, dtype=dtype, device=self.device)
        except RuntimeError as error:
            raise kit.Unsupported(f"no memory for {length} elements") from error

    def as_strided(self, flat: Tensor, sizes: list[int], strides: list[int], offset: int) -> Tensor:
        return flat.as_strided(sizes, strides, offset)

    def layout(self, tensor: Tensor) -> tuple[Sequence[int], int]:
        return tensor.stride(), int(tensor.storage_offset())

    def storage(self, tensor: Tensor) -> Hashable:
        return int(tensor.untyped_storage()._cdata)

    def read(self, tensor: Tensor) -> Any:
        strides, offset = self.layout(tensor)
        needed = storage_needed(tensor.shape, strides, offset) * tensor.element_size()
        backwards = min(offset, *strides, 0) < 0
        return None if backwards or needed > tensor.untyped_storage().nbytes() else tensor.tolist()

    def read_storage(self, flat: Tensor) -> Any:
        length = flat.untyped_storage().nbytes() // flat.element_size()
        return flat.as_strided([length], [1], 0).tolist() if length <= MAX_LISTED_ELEMENTS else None

    def nested(self, result: Any) -> kit.Nested | None:
        if not result.is_nested:
            return None
        return _jagged_parts(result) if result.layout == torch.jagged else _strided_parts(result)

    def synchronize(self, result: Any) -> None:
        if not self.on_cpu:
            torch.get_device_module(self.device).synchronize()

    def unsupported(self, error: BaseException) -> bool:
        if isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error):
            return True
        # The CPU defines the spec, so there a missing kernel is an answer like any other.
        return not self.on_cpu and isinstance(error, NotImplementedError)


def _strided_parts(nested: Any) -> kit.Nested:
    try:
        components = nested.unbind()
    except RuntimeError:
        layouts = zip(
            nested._nested_tensor_size().tolist(),
            nested._nested_tensor_strides().tolist(),
            nested._nested_tensor_storage_offsets().tolist(),
            strict=True,
        )
        components = [kit.Unreadable(*layout) for layout in layouts]
    return kit.Nested("strided", components, nested)


def _jagged_parts(nested: Any) -> kit.Nested:
    """From the tensor's fields: its methods are slow, and some cache the longest length."""
    values, dim = nested._values, nested._ragged_idx - 1
    offsets = nested._offsets.tolist()
    lengths = None if nested._lengths is None else nested._lengths.tolist()
    components: list[Any] = []
    for row, start in enumerate(offsets[:-1] if lengths is None else offsets[: len(lengths)]):
        length = offsets[row + 1] - start if lengths is None else lengths[row]
        sizes = [*values.shape[:dim], length, *values.shape[dim + 1 :]]
        offset = values.storage_offset() + start * values.stride(dim)
        try:
            components.append(values.as_strided(sizes, values.stride(), offset))
        except (RuntimeError, TypeError, ValueError):
            # Unchecked offsets can give any number, and PyTorch would wrap it.
            offset, *sizes = (c_int64(number).value for number in (offset, *sizes))
            components.append(kit.Unreadable(sizes, values.stride(), offset))
    return kit.Nested("jagged", components, values, offsets, lengths)


def serve(adapter: kit.Adapter) -> None:
    torch.set_num_threads(kit.threads())
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    kit.serve(adapter)


def main() -> None:
    parser = argparse.ArgumentParser(prog="stridewise.adapters.torch", description=__doc__)
    parser.add_argument("--device", default="cpu", help="such as cuda, cuda:1 or mps")
    parser.add_argument("--device-module", help="the module that registers an out-of-tree device")
    arguments = parser.parse_args()
    kit.take_streams()
    if arguments.device_module:
        importlib.import_module(arguments.device_module)
    serve(Torch(arguments.device))


if __name__ == "__main__":
    main()
