"""Finds and starts the `stridewise` program."""

import os
import signal
import sys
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


def main() -> None:
    """The command that pip installs: the program, with this Python for adapters and reports."""
    os.environ.setdefault("STRIDEWISE_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that.
    # The program prints commands to run again, which need no path where the name finds this one.
    on_path = str(Path(sys.argv[0]).parent) in os.get_exec_path()
    program = Path(__file__).parent / "bin" / "stridewise"
    os.execv(program, ["stridewise" if on_path else sys.argv[0], *sys.argv[1:]])
