"""JAX, op by op. Its arrays are immutable and have no visible layout, so only values are judged."""

import warnings
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from stridewise import kit
from stridewise.adapters._arrays import SUBSCRIPTS, copying_expand, dtype_or_own, like


def _random(draw: Callable[..., Any]) -> Callable[..., Any]:
    def fill(x: Any, seed: int = 0, generator: str = "philox", dtype: Any = None) -> Any:
        return draw(jax.random.key(seed), x.shape, dtype_or_own(x, dtype))

    return fill


def _randint(
    x: Any, high: int, low: int = 0, seed: int = 0, generator: str = "", dtype: Any = None
) -> Any:
    return jax.random.randint(jax.random.key(seed), x.shape, low, high, dtype_or_own(x, dtype))


# JAX has nothing for the other ops, or something else under their name: its `split` takes
# positions, and its `dynamic_slice` moves a range that does not fit.
OPS: dict[str, Callable[..., Any]] = {
    **SUBSCRIPTS,
    "alias": lambda x: x.view(),
    "reshape": lambda x, shape: jnp.reshape(x, shape),
    "squeeze": lambda x, dim=None: jnp.squeeze(x, dim),
    "unsqueeze": lambda x, dim: jnp.expand_dims(x, dim),
    "expand": copying_expand(jnp.broadcast_to),
    "view_dtype": lambda x, dtype: x.view(dtype),
    "transpose": lambda x, dim0, dim1: jnp.swapaxes(x, dim0, dim1),
    "permute": lambda x, dims: jnp.transpose(x, dims),
    "movedim": lambda x, source, destination: jnp.moveaxis(x, source, destination),
    "diagonal": lambda x, offset=0, dim1=0, dim2=1: jnp.diagonal(x, offset, dim1, dim2),
    "unbind": lambda x, dim=0: jnp.unstack(x, axis=dim),
    "clone": lambda x: jnp.copy(x),
    "to": lambda x, dtype=None, copy=False: jnp.astype(x, dtype_or_own(x, dtype), copy=copy),
    "flip": lambda x, dims: jnp.flip(x, dims),
    "cat": lambda tensors, dim=0: jnp.concatenate(tensors, dim),
    "neg": lambda x: jnp.negative(x),
    "add": lambda x, other: jnp.add(x, other),
    "empty_like": like(jnp.empty_like),
    "zeros_like": like(jnp.zeros_like),
    "ones_like": like(jnp.ones_like),
    "full_like": lambda x, fill_value, dtype=None: jnp.full_like(x, fill_value, dtype),
    "rand_like": _random(jax.random.uniform),
    "randn_like": _random(jax.random.normal),
    "randint_like": _randint,
}


class Jax(kit.Adapter):
    name = "jax"
    version = jax.__version__
    refusals = (ValueError, IndexError, TypeError, OverflowError, RuntimeError, ZeroDivisionError)

    def __init__(self) -> None:
        jax.config.update("jax_enable_x64", True)
        self.ops = OPS
        self.dtypes = {name: jnp.dtype(name) for name in kit.DTYPES}

    def make(self, elements: list[Any], dtype: Any) -> Any:
        return jax.device_put(np.array(elements, dtype))

    def synchronize(self, result: Any) -> None:
        jax.block_until_ready(result)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    kit.serve(Jax())
