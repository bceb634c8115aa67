"""The memory of one workload, which all contenders share, and the check of their results."""

import math
from functools import cache
from typing import Any

import numpy as np

import stridewise as sw
from stridewise.bench.libraries import Library, as_array
from stridewise.bench.workload import EXISTING, Distribution, Route, Workload

Array = np.ndarray[Any, Any]


@cache
def varied(dtype: str) -> Array:
    """What an input repeats: so many elements, and a prime number, that a misplaced one shows."""
    numbers = np.random.default_rng(0).uniform(1, 256, 100_003)
    return as_array(sw.from_dlpack(numbers).to(dtype))


def _repeated(pattern: Array, dtype: str, sizes: list[int]) -> sw.Tensor:
    tensor = sw.empty(sizes, dtype=sw.dtype[dtype])
    tensor.fill_(0)  # Now its pages are huge, like those of any large tensor that we write.
    flat = as_array(tensor).reshape(-1)
    whole, rest = divmod(flat.size, pattern.size)
    flat[: whole * pattern.size].reshape(whole, pattern.size)[:] = pattern
    flat[whole * pattern.size :] = pattern[:rest]
    return tensor


def _padded(values: Array, lengths: Array, longest: int) -> Array:
    out = np.zeros((len(lengths), longest, *values.shape[1:]), values.dtype)
    out[np.arange(longest) < lengths[:, None]] = values
    return out


def _significant_strides(array: Array) -> list[int]:
    return [stride for size, stride in zip(array.shape, array.strides, strict=True) if size > 1]


def implausible(numbers: Array, distribution: Distribution) -> str | None:
    """Why these are not a sample of the distribution, if they are not."""
    low, high, mean, deviation = distribution
    if not (numbers.min() >= low and numbers.max() < high):
        return f"its numbers are not within [{low}, {high})"
    # Six standard errors, and room for the rounding of a 16-bit dtype.
    slack = deviation * (6 / math.sqrt(numbers.size) + 0.01)
    if abs(numbers.mean() - mean) > slack or abs(numbers.std() - deviation) > slack:
        return "its numbers have the wrong mean or spread"
    return None


class Scene:
    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self._tensors: dict[str, Any] = {
            name: _repeated(varied(given["dtype"]), given["dtype"], given["sizes"])
            for name, given in workload.inputs.items()
        }
        for step in workload.steps[:-1]:
            if not step["op"].startswith("nested"):  # Those are for each route to set up.
                arguments = {key: step[key] for key in step.keys() - {"name", "op", "self"}}
                view = getattr(sw, step["op"])(self._tensors[step["self"]], **arguments)
                self._tensors[step["name"]] = view
        names = self._names(Library(np, "", as_array))
        self.expected: Array = eval(workload.expect, {**names, "padded": _padded})
        if any(route.mode == EXISTING for route in workload.routes):
            strides = [stride // self.expected.itemsize for stride in self.expected.strides]
            self._tensors["out"] = sw.empty_strided(self.expected.shape, strides, workload.dtype)

    def _names(self, library: Library) -> dict[str, Any]:
        given = {**self._tensors, **self.workload.constants}
        names = {key: it if isinstance(it, int) else library.adopt(it) for key, it in given.items()}
        return {**names, "lib": library.module, "numpy": np}

    def prepare(self, route: Route, library: Library) -> dict[str, Any]:
        """The names that the route's code runs among."""
        names = self._names(library)
        exec(route.setup, names)
        if route.mode == EXISTING:
            self._tensors["out"].fill_(77)  # Or the route before it would have done its work.
        return names

    def fault(self, route: Route, names: dict[str, Any], result: Any) -> str | None:
        """What is wrong with the result of a route, if anything is."""
        observed = "out" if route.mode == EXISTING else route.observe
        actual, expected = as_array(eval(observed, {**names, "result": result})), self.expected
        if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
            return f"it gives {actual.dtype}{actual.shape}, not {expected.dtype}{expected.shape}"
        if _significant_strides(actual) != _significant_strides(expected):
            return "its result has the wrong strides"
        if self.workload.distribution is None:
            bits = f"u{actual.itemsize}"
            return None if (actual.view(bits) == expected.view(bits)).all() else "wrong elements"
        sample = actual.ravel("K")[:: max(1, actual.size // 200_000) | 1]
        if self.workload.dtype == "bfloat16":
            sample = (sample.astype("i4") << 16).view("f4")
        return implausible(sample.astype("f8"), self.workload.distribution)
