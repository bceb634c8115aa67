"""`python -m stridewise.kit FILE [ARGUMENT...]`: an adapter, safe from prints by its imports."""

import runpy
import sys
from pathlib import Path

from stridewise.kit.stream import take_streams

if len(sys.argv) < 2:
    sys.exit("usage: python -m stridewise.kit FILE [ARGUMENT...]")
take_streams()
del sys.argv[0]
sys.path[0] = str(Path(sys.argv[0]).resolve().parent)
runpy.run_path(sys.argv[0], run_name="__main__")
