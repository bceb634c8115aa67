"""For libraries in which one kind of array serves as a dense tensor and as a nested one."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from stridewise import kit

# Such libraries have one layout, so only the formats that any rank can have are taken, and ignored.
OPTIONS = {"memory_format": dict.fromkeys(("contiguous_format", "preserve_format"))}
_MOST_ITEMS = 2**22


@dataclass(frozen=True)
class Batch:
    """An array whose items are the components of a nested tensor."""

    array: Any


def array_of(x: Any) -> Any:
    return x.array if isinstance(x, Batch) else x


def keeping_kind(op: Callable[..., Any]) -> Callable[..., Any]:
    """An op on arrays as one that gives a batch for a batch."""

    @wraps(op)
    def call(x: Any, **arguments: Any) -> Any:
        result = op(array_of(x), **arguments)
        return Batch(result) if isinstance(x, Batch) else result

    return call


def check_affordable(sizes: list[int]) -> None:
    """Their kernels spend memory on each list, so even an empty tensor can take gigabytes."""
    if math.prod(max(size, 1) for size in sizes) > _MOST_ITEMS:
        raise kit.Unsupported("the library would make an index of too many lists")


def axis_of(dim: int, rank: int) -> int:
    if not -rank <= dim < rank:
        raise kit.Unsupported("the library takes no dimension here, so it cannot check one")
    return dim % rank
