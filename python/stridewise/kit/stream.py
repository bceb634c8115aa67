"""The adapter's end of the protocol's two pipes."""

import codecs
import gc
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from stridewise.kit.adapter import Adapter
from stridewise.kit.answers import answer, broken_answer
from stridewise.kit.timing import Stopwatch
from stridewise.kit.wire import Json


@cache
def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps standard input and output for the protocol alone.

    From here on all else that is printed, by C code too, goes to standard error, and so does what
    was printed before and still waits in a buffer.
    """
    cases, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return cases, answers


def threads() -> int:
    """How many a library should use. Only `bench` asks for more: `check` has a process a core."""
    return int(os.environ.get("STRIDEWISE_THREADS", "1"))


def _plain(value: Any) -> Any:
    """A library's own sequence or integer, such as a shape, as Python's."""
    return list(value) if hasattr(value, "__len__") else value.__index__()


def _line(message: Any) -> bytes:
    return orjson.dumps(message, default=_plain, option=orjson.OPT_APPEND_NEWLINE)


def _read(cases: BinaryIO) -> Iterator[Json]:
    """They may come from a file that an editor has saved."""
    for number, given in enumerate(cases, 1):
        line = given.removeprefix(codecs.BOM_UTF8)
        if not line or line.isspace():
            continue
        try:
            case = orjson.loads(line)
            if not isinstance(case, dict) or not isinstance(case.get("steps"), list):
                raise ValueError("it has no list of `steps`")
        except ValueError as error:
            cause = getattr(error, "msg", error)
            print(f"<stdin>:{number}: this line is not a case: {cause}", file=sys.stderr)
            sys.exit(2)
        yield case


def serve(adapter: Adapter) -> None:
    """Greets, then answers cases until standard input ends."""
    cases, answers = take_streams()
    answers.write(_line(adapter.greeting()))
    answers.flush()
    gc.freeze()  # Or every full collection walks all of the library's modules.
    stopwatch = Stopwatch(adapter)
    for case in _read(cases):
        try:
            reply = stopwatch.answer(case) if "time" in case else answer(adapter, case)
            answers.write(_line(reply))
        except orjson.JSONEncodeError as error:
            answers.write(_line(broken_answer(case, error, "writing the answer as JSON")))
        # At once, so that a crash is blamed on the case that caused it.
        answers.flush()
