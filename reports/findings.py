"""`python3 reports/findings.py` writes the pages of findings from the shipped adapters' lists."""

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
LISTS = ROOT / "python/stridewise/adapters/expected"

Entry = dict[str, Any]

FINDINGS = """\
# Findings

What the suite and the fuzzer found in other libraries. PyTorch's own CPU and meta kernels have
[a page of their own](pytorch-deviations.md). Each library is held only to
[what it promises](adapters.md#shipped-adapters).

`scripts/survey` installs each library in an environment of its own, runs `check`, `fuzz` and the
reproducers, and leaves the results in `build/survey/results` for `stridewise report`.
`scripts/survey jax mlx` runs only those.
"""

DEVIATIONS = """\
# Where PyTorch deviates

The specification is what PyTorch does on the CPU, except where PyTorch returns other elements than
were asked for, loses digits, reaches out of bounds or contradicts itself. There the rule has the
right answer, and this page has the difference. [Findings](findings.md) has the other libraries,
and PyTorch's fake tensors, Python references and compiler.
"""

CONVENTIONS = """\
A reproducer needs only its library. It prints the wrong result, and its `assert` holds as long as
the bug is there. The division into bugs and differences by design is model-labelled, and a bug with
no report has not been confirmed by the library's maintainers. The rules are in
[the specification](spec/rules.md).

`python3 reports/findings.py` writes this page from the
[lists of expected failures](expected-failures.md) in `python/stridewise/adapters/expected/`.
"""

PYTORCH_ITSELF = ("torch", "torch-meta")


class Library(NamedTuple):
    adapter: str
    title: str
    version: str
    bugs: list[Entry]
    by_design: list[Entry]
    includes: list[str]  # The adapters whose lists its own list takes in.


def surveyed() -> dict[str, Any]:
    return tomllib.loads((ROOT / "reports/survey.toml").read_text("utf-8"))


def load(adapter: str, about: dict[str, Any]) -> Library:
    folder = LISTS / adapter
    lists = [tomllib.loads(path.read_text("utf-8-sig")) for path in sorted(folder.glob("*.toml"))]
    entries = [entry for listed in lists for entry in listed.get("failure", [])]
    included = [(folder / name).resolve() for listed in lists for name in listed.get("include", [])]
    return Library(
        adapter,
        about["title"],
        version=about["requirements"][0].partition("==")[2],
        bugs=[entry for entry in entries if not entry.get("by_design")],
        by_design=[entry for entry in entries if entry.get("by_design")],
        includes=sorted({path.parent.name for path in included} - {adapter}),
    )


def text(prose: str) -> str:
    """Plain text as one line of Markdown. What stands in backticks stays code."""
    parts = " ".join(prose.split()).split("`")
    parts[::2] = [re.sub(r"[\\*<\[]|(?<!\w)_", r"\\\g<0>", part) for part in parts[::2]]
    return "`".join(parts).replace("|", r"\|")


def names(entry: Entry, key: str) -> str:
    given = entry.get(key, [])
    return ", ".join(f"`{name}`" for name in ([given] if isinstance(given, str) else given))


def bug_section(library: Library, bug: Entry) -> str:
    labels = {"rule": "Rule", "op": "Op", "kind": "Kind"}
    labels |= {"versions": "Versions", "platforms": "Platforms", "report": "Report"}
    facts = [f"{label}: {names(bug, key)}." for key, label in labels.items() if key in bug]
    return (
        f"### {bug['name']}\n\n{library.title} {library.version}. {' '.join(facts)}\n\n"
        f"{text(bug['cause'])}\n\n```python\n{bug['reproducer'].strip()}\n```\n"
    )


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in [heads, *rows]]
    return "".join([lines[0], "|---" * len(heads) + "|\n", *lines[1:]])


def library_sections(library: Library) -> list[str]:
    sections = [f"## {library.title}\n"]
    if library.includes:
        others = " and ".join(f"`{name}`" for name in library.includes)
        sections.append(f"Its list also takes in entries of {others}, which are not repeated.\n")
    elif not library.bugs:
        sections.append("No bug is listed.\n")
    sections += [bug_section(library, bug) for bug in library.bugs]
    if library.by_design:
        rows = [
            [entry["name"], names(entry, "op") or names(entry, "rule"), text(entry["cause"])]
            for entry in library.by_design
        ]
        sections += [f"### By design in {library.title}\n", table(["entry", "in", "cause"], rows)]
    return sections


def summary(libraries: list[Library]) -> str:
    rows = []
    for adapter, title, version, bugs, by_design, _ in libraries:
        anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        counts = str(len(bugs)), str(len(by_design))
        rows.append([f"[{title}](#{anchor})", version, f"`{adapter}`", *counts])
    return table(["library", "version", "adapter", "bugs", "by design"], rows)


def page(introduction: str, libraries: list[Library]) -> str:
    sections = [section for library in libraries for section in library_sections(library)]
    return "\n".join([introduction, summary(libraries), CONVENTIONS, *sections])


def pages() -> dict[Path, str]:
    libraries = [load(adapter, about) for adapter, about in surveyed().items()]
    pytorch = [library for library in libraries if library.adapter in PYTORCH_ITSELF]
    others = [library for library in libraries if library not in pytorch]
    return {
        ROOT / "docs/findings.md": page(FINDINGS, others),
        ROOT / "docs/pytorch-deviations.md": page(DEVIATIONS, pytorch),
    }


if __name__ == "__main__":
    for path, content in pages().items():
        path.write_text(content, "utf-8")
