"""Nested tensors, under the names of `torch.nested`."""

from stridewise import (
    nested_narrow,
    nested_tensor,
    nested_tensor_from_jagged,
    padded_to_jagged,
    to_padded_tensor,
)

narrow = nested_narrow

__all__ = [
    "narrow",
    "nested_tensor",
    "nested_tensor_from_jagged",
    "padded_to_jagged",
    "to_padded_tensor",
]
