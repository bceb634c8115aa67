"""Records the strides that PyTorch 1.6 gives under `preserve_format`.

Run it with that release, which conda-forge has:  python record.py > answers.txt

After the heading, a line is sizes, input strides and the strides of the result. `*` in place of
the input strides stands for every choice from 0 to 7, in lexicographic order, and is followed by a
result for each. `-` is the empty list.
"""

from __future__ import annotations

import itertools
import random
import sys
from collections.abc import Iterable, Sequence

import torch

HIGH_RANK_LAYOUTS = 4000


def preserved(sizes: Sequence[int], strides: Sequence[int]) -> tuple[int, ...]:
    """The strides of a result, which must be the same from every op that has the edition."""
    x = torch.zeros(1 + sum(size * stride for size, stride in zip(sizes, strides)))  # noqa: B905
    x = x.as_strided(sizes, strides)
    results = [
        x.clone(),
        x.to(torch.float64),
        torch.empty_like(x),
        torch.zeros_like(x),
        torch.ones_like(x),
        torch.full_like(x, 7),
        torch.rand_like(x),
        torch.randn_like(x),
        torch.randint_like(x, 7),
    ]
    (answer,) = {tuple(result.stride()) for result in results}
    return answer


def near_channels_last(rng: random.Random) -> tuple[list[int], list[int]]:
    """Mostly in the order of channels-last, with gaps and with a stride out of place."""
    rank = rng.choice([4, 4, 5])
    sizes = [rng.choice([0] + [1, 2, 3] * 12) for _ in range(rank)]
    order = [1, *range(rank - 1, 1, -1), 0]
    if rng.random() < 0.25:
        rng.shuffle(order)
    strides = [0] * rank
    stride = 1
    for dim in order:
        stride *= rng.choice([1, 1, 1, 2])
        strides[dim] = stride
        stride *= max(sizes[dim], 1)
    if rng.random() < 0.4:
        strides[rng.randrange(rank)] = rng.randrange(8)
    return sizes, strides


def listed(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers)) or "-"


def main() -> None:
    if not torch.__version__.startswith("1.6."):
        sys.exit(f"this needs PyTorch 1.6, not {torch.__version__}")
    print(f"# Recorded from PyTorch {torch.__version__} by record.py, which describes the format.")
    for rank in range(4):
        for shape in itertools.product(range(4), repeat=rank):
            choices = itertools.product(range(8), repeat=rank)
            print(listed(shape), "*", *(listed(preserved(shape, choice)) for choice in choices))
    rng = random.Random(1)
    lines: set[str] = set()
    while len(lines) < HIGH_RANK_LAYOUTS:
        sizes, strides = near_channels_last(rng)
        lines.add(" ".join(map(listed, (sizes, strides, preserved(sizes, strides)))))
    print(*sorted(lines), sep="\n")


if __name__ == "__main__":
    main()
