"""Finds the `stridewise` program."""

import os
from pathlib import Path


def path() -> Path:
    """The program that started this Python, else the package's own, else the checkout's."""
    if named := os.environ.get("STRIDEWISE_PROGRAM"):
        return Path(named)
    package = Path(__file__).resolve().parent
    places = [package / "bin" / "stridewise", package.parents[1] / "build" / "bin" / "stridewise"]
    for place in places:
        if place.is_file():
            return place
    raise FileNotFoundError(
        f"the stridewise program is in neither {places[0]} nor {places[1]}: install the package "
        "with pip, run scripts/build, or set STRIDEWISE_PROGRAM"
    )
