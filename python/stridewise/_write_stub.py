"""Renews the part of `_core.pyi` that follows from the op table. It needs ruff."""

import enum
import subprocess
import sys
from pathlib import Path

from stridewise import _core

STUB = Path(__file__).with_name("_core.pyi")
_MARK = "to renew it.\n"


def _declaration(function: object, indent: str = "") -> str:
    signature, _, meaning = str(function.__doc__).partition("\n\n")
    return f'{indent}def {signature}:\n{indent}    """{meaning}"""\n'


def renewed() -> str:
    by_hand, mark, _ = STUB.read_text().partition(_MARK)
    methods = vars(_core.Tensor)
    parts = [_declaration(methods[op], "    ") for op in _core.OPS if op in methods]
    for name, kind in vars(_core).items():
        if isinstance(kind, enum.EnumType):
            members: list[enum.Enum] = list(kind)
            parts.append(f"class {name}(enum.Enum):\n")
            parts += [f"    {member.name} = {member.value}\n" for member in members]
            parts += [f"{member.name}: {name}\n" for member in members]
    parts += [_declaration(getattr(_core, op)) for op in _core.OPS]
    return by_hand + mark + "".join(parts)


if __name__ == "__main__":
    STUB.write_text(renewed())
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", STUB], check=True)
