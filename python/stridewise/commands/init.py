"""Writes a working starter adapter, and a pytest file that runs the suite on it."""

import shlex
from importlib import resources
from pathlib import Path

from stridewise.commands import arguments

_EXAMPLES = "Examples:\n  stridewise init\n  stridewise init tests/conformance"
_ADAPTER = "stridewise_adapter.py"
_TEST = f'''"""The stridewise suite, as one test for each op."""

import pytest


# These are the arguments of `stridewise check`. Drop "--quick" to run every case, and add
# "--expected=stridewise_expected.toml" to excuse the failures that you have listed there.
@pytest.mark.stridewise("{_ADAPTER}", "--quick")
def test_conformance(stridewise_op):
    stridewise_op.check()
'''


def main(words: list[str]) -> int:
    parser = arguments.parser("init", __doc__, _EXAMPLES)
    parser.add_argument("directory", nargs="?", type=Path, default=Path(), help="default: here")
    directory = parser.parse_args(words).directory
    files = {
        directory / _ADAPTER: (resources.files("stridewise") / "kit/starter.py").read_text("utf-8"),
        directory / "test_stridewise.py": _TEST,
    }
    if taken := [str(path) for path in files if path.exists() or path.is_symlink()]:
        raise FileExistsError(f"nothing was written, to keep {' and '.join(taken)}")
    directory.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
        print(f"wrote {path}")
    adapter = shlex.quote(str(directory / _ADAPTER))
    print(f"Put your library in NumPy's place in {adapter}, then run:")
    print(f"  stridewise doctor {adapter}\n  stridewise check {adapter} --quick")
    return 0
