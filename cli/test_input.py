"""Files as people write them, and files that an earlier release wrote."""

import json
import resource
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "testing" / "stored"
GOOD = '{"inputs": {"x": {"sizes": [2]}}, "steps": [{"op": "alias", "self": "x"}]}'
HUGE = {"sizes": [100_000, 100_000], "strides": [0, 0]}


def case(given, op="alias", **arguments):
    return json.dumps({"inputs": {"x": given}, "steps": [{"op": op, "self": "x", **arguments}]})


MALFORMED = {
    "not-json": ("hello", "bad JSON"),
    "cut-short": (GOOD[:-1], "bad JSON"),
    "cut-in-a-list": (GOOD[: GOOD.index('{"op"')], "bad JSON"),
    "cut-in-a-string": (GOOD[:6], "missing closing quote"),
    "python-quotes": (GOOD.replace('"', "'"), "bad JSON"),
    "misspelt-field": (case({"sizes": [2], "stride": [1]}), 'unknown field "stride"'),
    "misspelt-argument": (case({"sizes": [2]}, "squeeze", dims=0), 'unknown field "dims"'),
    "unknown-dtype": (case({"sizes": [2], "dtype": "float"}), "dtype must be one of"),
    "outside-storage": (case({"sizes": [4], "storage": 3}), "needs a storage of 4 elements"),
    "deep": ('{"source": ' + "[" * 10**6, "limit of 32 levels"),
    "rank": (case({"sizes": [1] * 65}), "past the limit of 64"),
    "storage": (case({"sizes": [10**12]}), "past the limit of 4194304"),
    "long-list": ('{"source": [' + "0," * 10**7 + "0]}", "limit of 4194304 items"),
    "long-string": ('{"id": "' + "x" * 10**7 + '"}', "limit of 1048576 bytes"),
    "many-fields": (json.dumps(dict.fromkeys(range(10**5), 0)), "limit of 8192 fields"),
    "expanded-input": (case(HUGE), "too big to print"),
    "expanded-copy": (case(HUGE, "contiguous"), "too big to print"),
    "expand": (case({"sizes": [1]}, "expand", size=[10**12]), "too big to print"),
    "unbind": (case({"sizes": [10**12, 0]}, "unbind"), "too big to print"),
    "resize": (case({"sizes": [1]}, "resize_", size=[10**10]), "too big to print"),
}


def in_little_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (128 << 20, 128 << 20))


@pytest.mark.parametrize("command", ["eval", "eval --impl optimized", "check optimized --cases"])
@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_case_is_refused_with_its_line_and_cause(tool, command, name):
    text, cause = MALFORMED[name]
    (tool.folder / "bad.jsonl").write_text(f"{GOOD}\n\n{text}\n{GOOD}\n{GOOD}\n")
    done = tool(*command.split(), "bad.jsonl", preexec_fn=in_little_memory)
    assert done.returncode == 2
    assert done.stderr.startswith("stridewise: bad.jsonl:3: ")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "marker"),
    [('"int8"', '"byte"', "byte"), ('"dim1"', '"dim2"', "dim2"), ('"unsqueeze"', '"grow"', "grow")],
)
def test_a_fault_in_a_pretty_printed_case_has_its_own_line(tool, old, new, marker):
    text = json.dumps(tool.cases, indent=2).replace(old, new)
    (tool.folder / "bad.json").write_text(text)
    line = text[: text.index(marker)].count("\n") + 1
    assert f"bad.json:{line}: " in tool("eval", "bad.json").stderr


def test_cases_give_the_same_answers_however_they_are_saved(tool):
    answers = tool("eval", "cases.jsonl").stdout
    assert len(answers.splitlines()) == len(tool.cases)
    for text in [
        "\n\n".join(map(json.dumps, tool.cases)),
        "\n".join(json.dumps(case, indent="\t") for case in tool.cases),
        json.dumps(tool.cases, indent=0),
        json.dumps(tool.cases),
    ]:
        (tool.folder / "saved").write_text(text, encoding="utf-8-sig", newline="\r\n")
        assert tool("eval", "saved").stdout == answers


def test_a_write_that_fails_leaves_the_earlier_results(tool):
    def with_a_full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (tool.folder / "out.json").write_text("earlier")
    words = ["check", "optimized", "--cases", "cases.jsonl", "--json", "out.json"]
    done = tool(*words, preexec_fn=with_a_full_disk, restore_signals=False)
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)
    assert (tool.folder / "out.json").read_text() == "earlier"
    assert {path.name for path in tool.folder.iterdir()} == {"cases.jsonl", "out.json"}


# The files in testing/stored are as the release that began each format wrote them. Never edit one.


@pytest.mark.parametrize("results", sorted(STORED.glob("results-*.json")), ids=lambda p: p.name)
def test_stored_results_still_open(tool, results):
    done = tool("merge", results, "--junit", "out.xml", "--markdown", "out.md")
    assert (done.returncode, "flip gives wrong values" in done.stdout) == (1, True)
    tool.check("reference")
    assert "No longer failing" in tool("diff", results, "results.json").stdout


@pytest.mark.parametrize("listing", sorted(STORED.glob("list-*.toml")), ids=lambda p: p.name)
def test_a_stored_list_still_excuses(tool, listing):
    done = tool.check("--expected", listing, *tool.fake("strides"))
    assert (done.returncode, done.counts) == (0, {"passed": 3, "expected": 6})


@pytest.mark.parametrize("corpus", sorted(STORED.glob("corpus-*")), ids=lambda p: p.name)
def test_a_stored_corpus_still_replays(tool, corpus):
    shutil.copytree(corpus, tool.folder / "corpus")
    words = ["--corpus", "corpus", "--programs", 1, "--fail-fast", "--json", "out.json"]
    assert tool("fuzz", *words, *tool.fake("refuses", "flip")).returncode == 1
    [finding] = json.loads((tool.folder / "out.json").read_text())["findings"]
    assert finding["case"]["id"] in {json.loads(p.read_text())["id"] for p in corpus.glob("*.json")}


@pytest.mark.parametrize(
    ("stored", "command"), [("results-1.json", "merge"), ("corpus-1/*.json", "eval")]
)
def test_a_later_format_is_refused(tool, stored, command):
    later = json.loads(next(STORED.glob(stored)).read_text()) | {"format": 99}
    (tool.folder / "later.json").write_text(json.dumps(later))
    done = tool(command, "later.json")
    assert (done.returncode, "format" in done.stderr) == (2, True)
