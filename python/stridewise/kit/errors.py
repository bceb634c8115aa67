"""Tells a library's refusal from a fault of the adapter."""

import inspect
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from stridewise.kit.adapter import Adapter, Unsupported
from stridewise.kit.wire import Json

_LONGEST_MESSAGE = 2000
# Raised in the very file of an op's function, these are slips whatever `refusals` lists.
_SLIPS = (NameError, AttributeError, ImportError, KeyError)


def _clean(text: str) -> str:
    return text[:_LONGEST_MESSAGE].encode(errors="replace").decode()


def unsupported(reason: object) -> Json:
    return {"kind": "unsupported", "reason": _clean(str(reason))}


def adapter_error(error: BaseException, doing: str) -> Json:
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    message = f"{doing}: {type(error).__name__}: {error}"
    return {"kind": "adapter_error", "message": _clean(message) + _clean(place)}


def _signature_mismatch(call: "partial[Any]", op: str) -> Json | None:
    try:
        signature = inspect.signature(call.func)
    except ValueError:  # A compiled function.
        return None
    try:
        signature.bind(*call.args, **call.keywords)
    except TypeError as error:
        taken = {name: None for name in call.keywords if name in signature.parameters}
        try:
            signature.bind(*call.args, **taken)
        except TypeError:
            given = ", ".join(["self"] * len(call.args) + list(call.keywords))
            message = f"the function for {op} cannot be called with ({given}): {error}"
            return {"kind": "adapter_error", "message": message}
        extra = [name for name in call.keywords if name not in taken]
        return unsupported(f"{op} takes no {' or '.join(extra)}")
    return None


def _is_slip(error: BaseException, function: Callable[..., Any]) -> bool:
    if not isinstance(error, _SLIPS) or not hasattr(function, "__code__"):
        return False
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame.f_code.co_filename == function.__code__.co_filename


def failure(adapter: Adapter, op: str, call: "partial[Any]", error: BaseException) -> Json:
    """The entry of a step whose call raised `error`."""
    if isinstance(error, Unsupported) or adapter.unsupported(error):
        return unsupported(error)
    if isinstance(error, TypeError) and (mismatch := _signature_mismatch(call, op)):
        return mismatch
    if not isinstance(error, adapter.refusals):
        return adapter_error(error, f"{op} raised an exception that is not among the refusals")
    if _is_slip(error, call.func):
        return adapter_error(error, f"in the function for {op}")
    standard = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return {"kind": "error", "type": standard.__name__, "message": _clean(str(error))}
