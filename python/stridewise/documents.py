"""Reads a JSON file that a user names, and says what is wrong with a bad one."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson


class BadInput(ValueError):
    """Its text names the file and the cause."""


def read_json(path: Path) -> object:
    try:
        return orjson.loads(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    except orjson.JSONDecodeError as error:
        raise BadInput(f"{path}:{error.lineno}: this is not JSON: {error.msg}") from error


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turns the error that a malformed file causes into one that names the file."""
    try:
        yield
    except KeyError as error:
        raise BadInput(f"{path}: the field {error} is missing") from error
    except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError) as error:
        raise BadInput(f"{path}: a field is malformed: {error}") from error
