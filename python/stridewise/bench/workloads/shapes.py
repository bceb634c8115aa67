"""Shapes drawn from a seed."""

import math
from collections.abc import Sequence
from random import Random


def powers_of_two(rng: Random, count: int, rank: int) -> list[int]:
    """Sizes whose product is `count`, a power of two. None is far from the others."""
    bits = count.bit_length() - 1
    exponents = [(bits + dim) // rank for dim in range(rank)]
    for _ in range(rank // 2):
        giver, taker = rng.randrange(rank), rng.randrange(rank)
        if exponents[giver] > 1:
            exponents[giver] -= 1
            exponents[taker] += 1
    rng.shuffle(exponents)
    return [1 << exponent for exponent in exponents]


def odd(rng: Random, count: int, rank: int) -> list[int]:
    """Odd sizes whose product is near `count`."""
    sizes: list[int] = []
    for left in range(rank, 0, -1):
        even_share = (count / math.prod(sizes)) ** (1 / left)
        sizes.append(max(3, int(even_share * (rng.uniform(0.75, 1.3) if left > 1 else 1)) | 1))
    return sizes


def images(rng: Random, count: int, channels: int) -> list[int]:
    """Sizes (N, C, H, W) whose product is near `count`, with sides of up to some hundreds."""
    pixels = count // channels
    side = min(rng.randint(150, 320) if channels < 8 else rng.randint(28, 64), math.isqrt(pixels))
    batch = max(1, round(pixels / side**2))
    return [batch, channels, side, max(2, round(pixels / (batch * side)))]


def text(sizes: Sequence[int]) -> str:
    return "x".join(map(str, sizes))
