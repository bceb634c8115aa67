import json
import tomllib

import pytest

STRIDES = """format = 1

# Written by a person.
[[failure]]
name = "doubled"
op = "flip"
kind = "strides"
cause = '''Our flip
doubles its strides.'''
"""
LISTED = ("--expected", "list.toml")


@pytest.fixture
def listing(tool):
    (tool.folder / "list.toml").write_text(STRIDES)
    return tool.folder / "list.toml"


def test_a_listed_failure_is_excused(tool, listing):
    done = tool.check(*LISTED, *tool.fake("strides"))
    assert (done.returncode, done.counts) == (0, {"passed": 3, "expected": 6})
    [group] = done.results["excused"]
    assert (group["name"], group["count"], group["case"]["id"]) == ("doubled", 6, "flip/1")


def test_a_shipped_list_is_not_updated(tool):
    done = tool.check("--expected", "torch", "--update-expected", *tool.fake("strides"))
    assert done.returncode == 2
    assert "shipped list" in done.stderr
    assert not (tool.folder / "torch").exists()


def test_a_case_excused_for_a_stride_still_fails_on_wrong_data(tool, listing):
    done = tool.check(*LISTED, *tool.fake("strides-and-wrong"))
    assert (done.returncode, done.counts) == (1, {"passed": 3, "expected": 5, "wrong": 1})
    assert done.results["findings"][0]["kind"] == "values"


def test_a_case_excused_for_a_stride_still_fails_on_a_crash(tool, listing):
    assert tool.check(*LISTED, *tool.fake("crashes")).counts["crashed"] == 1


@pytest.mark.parametrize(
    ("line", "excused"),
    [
        ('when = ["self.numel > 10", "dims == [0]"]', 2),
        ('versions = ">=99"', 0),
        ('versions = "<99"', 6),
        ('platforms = ["linux", "macos"]', 6),
        ('rule = "dim.scalar"', 0),
    ],
)
def test_an_entry_excuses_only_what_it_covers(tool, listing, line, excused):
    listing.write_text(STRIDES + line)
    assert tool.check(*LISTED, *tool.fake("strides")).results["counts"]["expected"] == excused


def test_an_entry_whose_cases_pass_is_stale_unless_it_is_included(tool, listing):
    done = tool.check(*LISTED, "reference")
    assert (done.returncode, [entry["name"] for entry in done.results["stale"]]) == (0, ["doubled"])
    assert "doubled (list.toml:4) excused nothing" in done.stdout
    (tool.folder / "outer.toml").write_text('format = 1\ninclude = "list.toml"')
    assert tool.check("--expected", "outer.toml", "reference").results["stale"] == []
    assert tool.check("--expected", "outer.toml", *tool.fake("strides")).returncode == 0


def test_an_entry_that_only_the_fuzzer_needs_is_never_stale(tool, listing):
    listing.write_text(STRIDES + "fuzz_only = true")
    assert tool.check(*LISTED, "reference").results["stale"] == []


def test_an_included_list_may_include_what_was_included_before_it(tool, listing):
    (tool.folder / "middle.toml").write_text('format = 1\ninclude = "list.toml"')
    outer, arguments = tool.folder / "outer.toml", ("--expected", "outer.toml")
    outer.write_text('format = 1\ninclude = ["list.toml", "middle.toml"]')
    assert tool.check(*arguments, *tool.fake("strides")).returncode == 0
    outer.write_text('format = 1\ninclude = "middle.toml"')
    assert tool.check(*arguments, *tool.fake("strides")).returncode == 2


def test_an_isolated_case_gets_a_process_of_its_own_and_is_never_stale(tool, listing):
    listing.write_text(STRIDES + "isolate = true")
    done = tool.check(*LISTED, *tool.fake("logs", "log"))
    sent = [line.split() for line in (tool.folder / "log").read_text().splitlines()]
    [process] = [pid for pid, case in sent if case.startswith("flip/")]
    assert [pid for pid, _ in sent].count(process) == 1
    assert (done.counts, done.results["stale"]) == ({"passed": 4, "not_judged": 5}, [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('op = "flip"', 'op = "flop"', 'list.toml:6: unknown op "flop"'),
        ('op = "flip"', 'rule = "flip.nothing"', 'list.toml:6: unknown rule "flip.nothing"'),
        ('op = "flip"', 'ops = "flip"', 'list.toml:6: unknown key "ops"'),
        ('op = "flip"', "", "list.toml:4: this failure needs a rule or an op"),
        ('"strides"', '"stride"', 'list.toml:7: unknown kind "stride"'),
        ('"strides"', '"strides"\nwhen = "dim < 0"', 'list.toml:8: unknown fact "dim"'),
        ('"strides"', '"strides"\nversions = "new"', "list.toml:8: versions must be like"),
        ('"strides"', "strides", "list.toml:7: bad TOML"),
        ("format = 1", "format = 2", "list.toml:1: this version of stridewise reads only format 1"),
        ("format = 1", 'format = 1\ninclude = "list.toml"', "cannot include another"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(tool, listing, old, new, message):
    listing.write_text(STRIDES.replace(old, new))
    done = tool.check(*LISTED, "reference")
    assert done.returncode == 2
    assert message in done.stderr


def test_a_list_saved_on_windows_is_read_and_kept_so(tool, listing):
    saved = b"\xef\xbb\xbf" + STRIDES.replace("\n", "\r\n").encode()
    listing.write_bytes(saved)
    assert tool.check(*LISTED, "--update-expected", *tool.fake("strides-and-wrong")).returncode == 0
    assert listing.read_bytes().startswith(saved)


@pytest.mark.parametrize("misdeed", [("strides-and-wrong",), ("crashes",), ("refuses", "select")])
def test_an_update_makes_the_same_run_green_and_is_then_stable(tool, misdeed):
    assert tool.check(*LISTED, "--update-expected", *tool.fake(*misdeed)).returncode == 0
    written = (tool.folder / "list.toml").read_text()
    assert tool.check(*LISTED, *tool.fake(*misdeed)).returncode == 0
    tool.check(*LISTED, "--update-expected", *tool.fake(*misdeed))
    assert (tool.folder / "list.toml").read_text() == written


def test_a_broken_adapter_cannot_be_listed(tool):
    assert tool.check(*LISTED, "--update-expected", *tool.fake("noise")).returncode == 1


def test_an_update_after_the_whole_suite_drops_stale_entries_and_guards_what_passed(tool, listing):
    kept = '\n[[failure]]\nname = "kept"\nop = "neg"\nkind = "values"\ncause = "Mine."\n'
    listing.write_text(STRIDES + kept)

    def check(*words, **claims):
        claims = {"ops": ["flip", "unbind"], "dtypes": ["int8", "int16"], **claims}
        return tool.check(*LISTED, *words, *tool.fake("greets", json.dumps(claims)), cases=())

    assert check("--update-expected").returncode == 0
    written = tomllib.loads(listing.read_text())
    assert (kept in listing.read_text(), "person" in listing.read_text()) == (True, False)
    assert (len(written["failure"]), set(written["passed"])) == (1, {"flip", "unbind"})

    narrower = check(dtypes=["int8"])
    assert (narrower.returncode, narrower.results["findings"]) == (1, [])
    assert "flip is no longer supported" in narrower.stdout


@pytest.mark.parametrize("misdeed", [("greets", '{"ops": ["unbind"]}'), ("declines", "flip")])
def test_dropping_an_op_fails_the_run(tool, listing, misdeed):
    listing.write_text("format = 1\nsuite = 1\n[passed]\nflip = 6000\n")
    done = tool.check(*LISTED, "--shard", "1/300", *tool.fake(*misdeed), cases=())
    assert (done.returncode, [op["op"] for op in done.results["dropped"]]) == (1, ["flip"])


def test_a_quick_run_shows_a_dropped_op(tool, listing):
    listing.write_text("format = 1\nsuite = 1\n[passed]\nflip = 900\n")
    done = tool.check(*LISTED, "--quick", *tool.fake("declines", "flip"), cases=())
    assert [op["op"] for op in done.results["dropped"]] == ["flip"]


def test_a_shard_may_miss_the_few_cases_that_an_op_supports(tool, listing):
    listing.write_text("format = 1\nsuite = 1\n[passed]\nflip = 10\n")
    done = tool.check(*LISTED, "--shard", "1/300", *tool.fake("declines", "flip"), cases=())
    assert (done.returncode, done.results["dropped"]) == (0, [])


def test_failures_in_cases_newer_than_the_list_are_shown_apart(tool, listing):
    listing.write_text("format = 1\nsuite = 0\n")
    done = tool.check(*LISTED, "--only", "flip/", "--fail-fast", *tool.fake("strides"), cases=())
    assert [finding["new"] for finding in done.results["findings"]] == [True]
    assert "no regressions" in done.stdout


def test_an_entry_is_not_stale_if_an_aspect_was_left_out(tool, listing):
    listing.write_text(STRIDES.replace('"strides"', '["values", "strides"]'))
    done = tool.check(*LISTED, "--aspects", "values", *tool.fake("strides"))
    assert (done.returncode, done.results["stale"]) == (0, [])


def test_an_update_that_finds_something_removes_nothing(tool, listing):
    adapter = tool.fake("refuses", "unbind", '{"ops": ["flip", "unbind"], "dtypes": ["int8"]}')
    done = tool.check(*LISTED, "--update-expected", *adapter, cases=())
    assert done.results["findings"]
    assert [entry["name"] for entry in done.results["stale"]] == ["doubled"]
    assert "person" in listing.read_text()


@pytest.mark.parametrize("cases", [["--preserve", "three-rule"], ["--exhaustive"]])
def test_only_the_default_suite_records_what_passed(tool, listing, cases):
    words = ["--update-expected", "--only", "alias/"]
    assert tool.check(*LISTED, *words, "optimized", cases=cases).returncode == 0
    assert listing.read_text() == STRIDES


def test_fixing_one_op_does_not_lower_what_another_supports(tool):
    flip = {"name": "y", "op": "flip", "self": "x", "dims": [0]}
    inputs = {"x": {"sizes": [2]}}
    steps = [flip, {"op": "neg", "self": "y"}]
    (tool.folder / "cases.jsonl").write_text(
        json.dumps({"id": "flip/3", "inputs": inputs, "steps": steps})
    )
    broken = tool.check(*tool.fake("declines-and-wrong", "neg"))
    fixed = tool.check(*tool.fake("declines", "neg"))
    assert (broken.counts, fixed.counts) == ({"wrong": 1}, {"unsupported": 1})
    assert [done.results["ops"]["flip"]["supported"] for done in (broken, fixed)] == [1, 1]
