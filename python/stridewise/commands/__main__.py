"""`python -m stridewise.commands NAME [ARGUMENT...]`, which the program becomes."""

import sys

from stridewise.commands import run

if len(sys.argv) < 2:
    sys.exit("usage: python -m stridewise.commands NAME [ARGUMENT...]")
sys.exit(run(sys.argv[1], sys.argv[2:]))
