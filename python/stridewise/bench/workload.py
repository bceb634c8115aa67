"""What is timed, and the ways in which each library can do it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stridewise.kit.wire import Json

OURS = "stridewise"
LIMIT = "limit"

ALLOCATING = "allocating"
EXISTING = "existing"  # Into memory that is already there.

SMALL, MEDIUM, LARGE = "4KB", "1MB", "64MB"
SIZES = {SMALL: 4 << 10, MEDIUM: 1 << 20, LARGE: 64 << 20}  # Bytes of output.
BATCHES = {"10k-rows": 10_000, "1M-rows": 1_000_000}

_WIDTHS = {"uint8": 1, "float16": 2, "bfloat16": 2, "int32": 4, "float32": 4, "complex128": 16}


def width(dtype: str) -> int:
    """In bytes."""
    return _WIDTHS.get(dtype, 8)


class WrongResult(Exception):
    """Our own result is wrong, so its time means nothing."""


class Route(NamedTuple):
    """One way in which a library does the work.

    Its code sees the library as `lib`, and the workload's tensors and constants by name. Code that
    goes into existing memory writes `out`. It is kept as text so that `timeit` can put it straight
    into its loop, and so that results can show it.
    """

    library: str
    code: str
    mode: str = ALLOCATING
    setup: str = ""  # Not timed.
    observe: str = "result"  # The dense tensor to verify.


class Distribution(NamedTuple):
    """What random numbers must look like."""

    low: float
    high: float  # Excluded.
    mean: float
    deviation: float


@dataclass
class Workload:
    group: str
    name: str  # Within the group.
    size: str
    shape: str  # For people.
    # As in a case of the protocol. The inputs are contiguous, and the last step is the one to time.
    # Without steps, no adapter runs it.
    inputs: dict[str, Json]
    steps: list[Json]
    # NumPy code for the result, with the right strides. It gives bfloat16 as int16 bits.
    expect: str
    dtype: str  # Of the result.
    routes: list[Route]
    # The least that any implementation must move, in bytes.
    read: int = 0
    written: int = 0
    constants: dict[str, Any] = field(default_factory=dict)
    distribution: Distribution | None = None  # If so, `expect` gives only the layout.

    @property
    def id(self) -> str:
        return f"{self.group}/{self.name}"


def step(name: str, op: str, self: str, **arguments: Any) -> Json:
    return {"name": name, "op": op, "self": self, **arguments}


def alike(code: str, mode: str = ALLOCATING, observe: str = "result") -> list[Route]:
    """A line that runs on stridewise and on PyTorch."""
    return [Route(library, code, mode, observe=observe) for library in (OURS, "torch")]
