"""Cuts the checkout's own cases, examples and lists into seeds, and writes a dictionary of words.

Usage: seeds.py FOLDER
"""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]


def texts(*patterns: str) -> Iterator[str]:
    for pattern in patterns:
        yield from (path.read_text("utf-8") for path in sorted(ROOT.glob(pattern)))


def matches(expression: str, *patterns: str) -> list[str]:
    return [found for text in texts(*patterns) for found in re.findall(expression, text)]


def seeds() -> dict[str, list[str]]:
    stored = [json.loads(line) for line in matches(r"\{.*\}", "conformance/cases/*.jsonl")]
    answers = [{"id": case["id"], **case.pop("expect", {})} for case in stored]
    cases = [json.dumps(case) for case in stored]
    entries = matches(r"\[\[failure\]\](?:\n.+)+", "python/stridewise/adapters/expected/*/*.toml")
    return {
        "cases": [*cases, json.dumps(stored[:2], indent=1)],
        "notation": matches(r'\.example = "(.*)"', "spec/ops.h"),
        "answers": [f"{c}\n{json.dumps(a)}" for c, a in zip(cases, answers, strict=True)],
        "greetings": matches(r'\{"protocol".*\}', "docs/*.md"),
        # An entry ends at its first blank line, so the reproducer is left out.
        "lists": ["format = 1\n" + entry.partition("reproducer")[0] for entry in entries],
    }


def main(folder: Path) -> None:
    for reader, inputs in seeds().items():
        if not inputs:
            sys.exit(f"seeds.py: found no seeds for {reader}")
        (folder / reader).mkdir(parents=True, exist_ok=True)
        for data in map(str.encode, inputs):
            (folder / reader / hashlib.sha1(data).hexdigest()).write_bytes(data)
    sources = "spec/*.h", "conformance/wire/*.cc", "conformance/expected/*.cc"
    words = {*matches(r'"[\w.-]+ ?"', *sources), *(f'"{n}"' for n in (2**31, 2**63 - 1, -(2**63)))}
    (folder / "words.dict").write_text("\n".join(sorted(words)) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
