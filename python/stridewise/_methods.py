"""The methods of `Tensor` that are a line or two on top of its ops."""

import operator
from collections.abc import Iterator
from typing import Any

from stridewise import _core
from stridewise._core import Tensor

_MOST_COMPONENTS_SHOWN = 6


def _numpy(self: Tensor) -> Any:
    """A NumPy array on the same memory."""
    import numpy as np

    if self.dtype is _core.bfloat16:
        raise TypeError("NumPy has no bfloat16: call to(stridewise.float32) first")
    return np.from_dlpack(self)


def _array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    import numpy as np

    return np.array(_numpy(self), dtype=dtype, copy=copy)


def _length(self: Tensor) -> int:
    if self.ndim == 0:
        raise TypeError("len() of a 0-d tensor")
    return self.size(0)


def _iterate(self: Tensor) -> Iterator[Tensor]:
    if self.ndim == 0:
        raise TypeError("iteration over a 0-d tensor")
    return iter(self.unbind())


def _assign(self: Tensor, index: Any, value: Any) -> None:
    if hasattr(value, "__dlpack__"):
        self[index].copy_(value)
    else:
        self[index].fill_(value)


def _t(self: Tensor) -> Tensor:
    if self.ndim > 2:
        raise RuntimeError(f"t() expects a tensor with <= 2 dimensions, but self is {self.ndim}D")
    return self.transpose(0, -1)


def _elements(dense: Tensor, prefix: str) -> str:
    import numpy as np

    if dense.numel() == 0:
        return "[]"
    if dense.dtype is not _core.bfloat16:
        return np.array2string(_numpy(dense), separator=", ", prefix=prefix)
    # Element by element, since only those that are printed should be converted.
    return np.array2string(
        _numpy(dense.view(_core.int16)),
        separator=", ",
        prefix=prefix,
        formatter={"int": lambda bits: f"{(np.int32(bits) << 16).view(np.float32):.4g}"},
    )


def _describe(self: Tensor) -> str:
    if self.is_nested:
        batch = self.size(0)
        shown = range(min(batch, _MOST_COMPONENTS_SHOWN))
        lines = [f"\n  {_elements(self.select(0, row), '  ')}," for row in shown]
        if batch > len(shown):
            lines.append("\n  ...")
        return (
            f"nested_tensor([{''.join(lines)}\n], "
            f"size={self.shape}, layout={self.layout}, dtype={self.dtype})"
        )
    layout = f"size={self.shape}, stride={self.stride()}"
    if self.storage_offset() != 0:
        layout += f", storage_offset={self.storage_offset()}"
    elements = _elements(self, "tensor(")
    gap = "\n       " if "\n" in elements else " "
    return f"tensor({elements},{gap}{layout}, dtype={self.dtype})"


_METHODS = {
    "T": property(lambda self: self.permute(range(self.ndim - 1, -1, -1))),
    "numpy": _numpy,
    "t": _t,
    "__add__": Tensor.add,
    "__array__": _array,
    "__bool__": lambda self: bool(self.item()),
    "__complex__": lambda self: complex(self.item()),
    "__float__": lambda self: float(self.item()),
    "__index__": lambda self: operator.index(self.item()),
    "__int__": lambda self: int(self.item()),
    "__iter__": _iterate,
    "__len__": _length,
    "__neg__": Tensor.neg,
    "__repr__": _describe,
    "__setitem__": _assign,
}


def install() -> None:
    for name, method in _METHODS.items():
        setattr(Tensor, name, method)
