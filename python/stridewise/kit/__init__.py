"""Write an adapter without touching the protocol: subclass `Adapter`, and pass one to `serve`."""

from stridewise.kit.adapter import Adapter, Nested, Unreadable, Unsupported
from stridewise.kit.answers import answer
from stridewise.kit.execution import Execution
from stridewise.kit.stream import serve, take_streams, threads
from stridewise.kit.wire import DTYPES

__all__ = [
    "DTYPES",
    "Adapter",
    "Execution",
    "Nested",
    "Unreadable",
    "Unsupported",
    "answer",
    "serve",
    "take_streams",
    "threads",
]
