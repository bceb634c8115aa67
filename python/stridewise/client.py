"""Starts an adapter and asks it one case at a time. `check` has a faster runner of its own."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

from stridewise import program

_BUILT_IN = ("reference", "optimized", "cuda", "cuda-emulated")
_LONGEST_LINE = 1 << 28
_STDERR_LINES = 12


class AdapterFault(Exception):
    """The adapter cannot be started, or broke the protocol."""


def _shipped_adapters() -> list[str]:
    names = (path.stem for path in Path(__file__).with_name("adapters").glob("*.py"))
    others = ("_", "test_", "conftest")
    return sorted(name.replace("_", "-") for name in names if not name.startswith(others))


def adapter_command(words: Sequence[str], device_words: Sequence[str] = ()) -> list[str]:
    """The command line of a target, whose first word is read as in cli/target_options.cc."""
    if not words:
        raise AdapterFault("name an adapter: a shipped one, a .py file, or -- and a command")
    name, *rest = *words, *device_words
    if len(words) == 1 and name in _BUILT_IN:
        if device_words:
            raise AdapterFault("--device is for adapters")
        return [str(program.path()), "serve", "--impl", name]
    if name in _shipped_adapters():
        return [sys.executable, "-m", f"stridewise.adapters.{name.replace('-', '_')}", *rest]
    if name.endswith(".py"):
        if not Path(name).is_file():
            raise AdapterFault(f"there is no file {name}")
        return [sys.executable, "-m", "stridewise.kit", name, *rest]
    if os.sep not in name and not shutil.which(name):
        known = ", ".join([*_BUILT_IN, *_shipped_adapters()])
        raise AdapterFault(f"there is no command {name}; the names that are known are {known}")
    return [name, *rest]


def printable(text: str) -> str:
    """An adapter's text without the control characters that a terminal would act on."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


class Client:
    """A running adapter. As a context manager, it leaves no process behind."""

    def __init__(
        self, command: Sequence[str], start_timeout: float = 120, variables: Mapping[str, str] = {}
    ) -> None:
        with contextlib.ExitStack() as stack:
            self._stderr = stack.enter_context(tempfile.TemporaryFile())
            self._talker = stack.enter_context(ThreadPoolExecutor(1))
            try:
                self._process = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._stderr,
                    env={**os.environ, **variables},
                    start_new_session=True,
                )
            except OSError as error:
                raise AdapterFault(f"cannot run {command[0]}: {error.strerror}") from error
            stack.callback(self._kill)
            self.greeting = self._exchange(b"", "its greeting", start_timeout)
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def ask(self, case: dict[str, Any], timeout: float = 60) -> dict[str, Any]:
        what = f"its answer to {case['id']}"
        answer = self._exchange(json.dumps(case).encode() + b"\n", what, timeout)
        if answer.get("id") != case["id"]:
            raise AdapterFault(f"{what} has the id {answer.get('id')!r}")
        return answer

    def _talk(self, line: bytes) -> bytes:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(line)
            self._process.stdin.flush()
        return self._process.stdout.readline(_LONGEST_LINE)

    def _exchange(self, line: bytes, what: str, timeout: float) -> dict[str, Any]:
        try:
            reply = self._talker.submit(self._talk, line).result(timeout)
        except TimeoutError:
            cause = f"{what} did not come in {timeout:g} s; is each line ended and flushed?"
            raise AdapterFault(cause + self._last_words()) from None
        if not reply:
            raise AdapterFault(f"it {self._end()} before {what}{self._last_words()}")
        try:
            message = json.loads(reply, parse_constant=_not_json)
        except (ValueError, RecursionError):
            message = None
        if not isinstance(message, dict):
            raise AdapterFault(
                f"{what} is not one line with a JSON object: "
                f"{reply[:200].decode(errors='replace').strip()!r}. "
                'Other output belongs on standard error, and NaN is spelt "nan".'
            )
        return message

    def _end(self) -> str:
        try:
            status = self._process.wait(5)
        except subprocess.TimeoutExpired:
            return "closed its output"
        return f"exited with status {status}" if status >= 0 else f"died of signal {-status}"

    def _last_words(self) -> str:
        file = self._stderr.fileno()
        tail = os.pread(file, 4096, max(os.fstat(file).st_size - 4096, 0))
        lines = tail.decode(errors="replace").splitlines()[-_STDERR_LINES:]
        return "".join(f"\n    | {line}" for line in lines)

    def _kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        with contextlib.suppress(BrokenPipeError):
            self._process.__exit__(None, None, None)


def _not_json(constant: str) -> None:
    raise ValueError(constant)
