"""Writes a file whole or not at all."""

import errno
import os
from pathlib import Path


def _is_stream(path: Path) -> bool:
    """Such as a pipe or a terminal, which must not be replaced."""
    return path.exists() and not path.is_file()


def _draft(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{os.getpid()}.partial")


def check_writable(path: Path) -> None:
    """For before a long run, whose results would otherwise be lost. It makes the file's folder."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not _is_stream(path):
        draft = _draft(path.resolve())
        draft.touch()
        draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """A link stays, and the file that it leads to is replaced."""
    if _is_stream(path):
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = _draft(path)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
