import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest


@pytest.mark.parametrize(
    ("words", "cases"),
    [
        ("--only flip/", 6),
        ("--only flip/1 --only select/", 3),
        ("--only op=select,unsqueeze", 3),
        ("--only op=select --only dtype=int8", 1),
        ("--only rule=dim.in-range --skip op=flip --skip select/valid", 2),
        ("--quick", 9),
        ("--budget 60", 9),
    ],
)
def test_options_select_cases(tool, words, cases):
    assert tool.check("optimized", *words.split()).counts == {"passed": cases}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--only op=flop", 'no op named "flop"'),
        ("--only nothing/", "no case is selected"),
        ("--shard 0/2", "a shard is I/N"),
        ("--expected missing.toml", "cannot read missing.toml"),
        ("--junit cases.jsonl/out.xml", "cannot write"),
        ("--update-expected", "needs --expected"),
    ],
)
def test_a_bad_option_is_named(tool, words, message):
    done = tool.check("optimized", *words.split())
    assert done.returncode == 2
    assert message in done.stderr


def test_the_printed_command_reruns_the_finding(tool):
    done = tool.check(*tool.fake("wrong", "it's; an $argument"))
    command = done.results["findings"][0]["rerun"]
    again = subprocess.run(command, shell=True, cwd=tool.folder, capture_output=True, text=True)
    assert again.returncode == 1
    assert "1 case: 0 passed, 1 wrong" in again.stdout


def test_aspects_narrow_what_is_compared(tool):
    assert tool.check("--aspects", "values,aliasing", *tool.fake("strides")).returncode == 0


def test_an_adapters_words_stay_text(tool):
    done = tool.check("--junit", "out.xml", "--markdown", "out.md", *tool.fake("refuses", "flip"))
    assert "<b>no</b> \\x1b[31m" in done.stdout
    assert "<b>" not in (tool.folder / "out.md").read_text()
    failures = {
        test.get("name"): test.findtext("failure")
        for test in ElementTree.parse(tool.folder / "out.xml").iter("testcase")
    }
    assert "<b>no</b>" in failures.pop("flip")
    assert failures == {"(run)": None, "select": None, "transpose": None}


def test_merged_shards_equal_the_whole_run(tool):
    whole = tool.check(*tool.fake("strides")).results
    for i in "123":
        tool.check("--shard", f"{i}/3", *tool.fake("strides"))
        (tool.folder / "results.json").rename(tool.folder / i)
    assert tool("merge", "3", "1", "2", "--json", "merged.json").returncode == 1
    merged = json.loads((tool.folder / "merged.json").read_text())
    merged["run"] |= {key: whole["run"][key] for key in ("date", "seconds")}
    assert merged == whole
    assert "shard 2/3 is missing" in tool("merge", "1", "3").stderr
    assert "given twice" in tool("merge", "1", "2", "2", "3").stderr
    assert "cases.jsonl:1: this is not a file of results" in tool("merge", "cases.jsonl").stderr


def test_a_merge_that_lacks_shards_cannot_pass(tool):
    assert tool.check("--shard", "2/3", "reference").returncode == 0
    done = tool("merge", "--partial", "results.json")
    assert (done.returncode, "lacks 2 of its 3 shards" in done.stdout) == (2, True)


def test_diff_tells_better_from_worse(tool):
    for name, misdeed in {"good": ["none"], "bad": ["wrong"], "less": ["declines", "flip"]}.items():
        tool.check(*tool.fake(*misdeed))
        (tool.folder / "results.json").rename(tool.folder / name)
    for before, after, code, text in [
        ("good", "good", 0, "No change"),
        ("good", "bad", 1, "flip gives wrong values"),
        ("bad", "good", 0, "No longer failing"),
        ("good", "less", 1, "flip: 0 supported cases, from 6"),
    ]:
        done = tool("diff", before, after)
        assert (done.returncode, text in done.stdout) == (code, True)


def test_diff_calls_nothing_fixed_that_was_not_looked_at(tool):
    tool.check(*tool.fake("strides"))
    (tool.folder / "results.json").rename(tool.folder / "before")
    tool.check("--aspects", "values", *tool.fake("strides"))
    assert "No longer failing" not in tool("diff", "before", "results.json").stdout


def test_diff_does_not_pass_a_run_that_did_not_finish(tool):
    tool.check(*tool.fake("wrong"))
    (tool.folder / "results.json").rename(tool.folder / "before")
    tool.check("--shard", "2/3", "reference")
    tool("merge", "--partial", "results.json", "--json", "after")
    done = tool("diff", "before", "after")
    assert (done.returncode, "No longer failing" in done.stdout) == (2, False)


def test_answers_made_elsewhere_are_judged(tool):
    assert tool("export", "--cases", "cases.jsonl", "--out", "out.jsonl").returncode == 0
    exported = (tool.folder / "out.jsonl").read_text()
    greeting, *answers = map(json.loads, tool("serve", input=exported).stdout.splitlines())
    assert answers == [json.loads(line)["expect"] for line in exported.splitlines()]

    def compare(*lines):
        (tool.folder / "answers.json").write_text(json.dumps(lines, indent=1))
        return tool("compare", "out.jsonl", "answers.json")

    assert compare(*reversed(answers)).returncode == 0
    assert "the file has no answer to it" in compare(greeting, *answers[1:]).stdout
    answers[2]["steps"][0]["strides"] = [5, 5]
    assert "8 passed, 1 wrong" in compare(greeting, *answers).stdout
    assert compare({**greeting, "aspects": ["values"]}, *answers).returncode == 0
    assert compare().returncode == 2


def test_the_schema_holds_exported_cases_and_refuses_a_wrong_one(tool):
    from jsonschema import Draft202012Validator as Validator

    schema = json.loads(tool("export", "--schema").stdout)
    Validator.check_schema(schema)
    of_case = Validator(schema)
    of_answer = Validator({"$defs": schema["$defs"], "$ref": "#/$defs/answer"})
    lines = [
        line for line in tool("export", "--shard", "1/1500").stdout.splitlines() if len(line) < 3000
    ]
    assert len(lines) > 50
    for case in map(json.loads, lines):
        of_case.validate(case)
        of_answer.validate(case["expect"])
    for stored in Path(__file__).parent.glob("testing/stored/corpus-*/*.json"):
        of_case.validate(json.loads(stored.read_text()))
    assert not of_case.is_valid({"steps": [{"op": "flip", "self": "x", "dims": 0}]})
    assert not of_answer.is_valid({"id": "a", "steps": [{"kind": "dense"}]})
