import json
from pathlib import Path

import pytest

from stridewise import commands

STORED = Path(__file__).parents[3] / "cli" / "testing" / "stored"
SPEC = {"kind": "stridewise-spec", "rules": {}, "pages": {}}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def results(day=1, version="1", filtered=False, finding=False):
    made = json.loads((STORED / "results-1.json").read_text())
    made["implementation"]["version"] = version
    date = f"2027-01-0{day}T00:00:00+00:00"
    made["run"] |= {"date": date, "filtered": filtered, "of_the_suite": True, "selection": f"{day}"}
    return made if finding else made | {"findings": []}


def report(*runs, spec=SPEC):
    Path("spec.json").write_text(json.dumps(spec))
    for number, run in enumerate(runs):
        Path(f"{number}.json").write_text(json.dumps(run))
    names = [f"{number}.json" for number in range(len(runs))]
    return commands.run("report", [*names, "--out=site", "--spec=spec.json"])


@pytest.mark.parametrize("path", sorted(STORED.glob("results-*")), ids=lambda path: path.name)
def test_stored_results_are_shown_whole(path):
    stored = json.loads(path.read_text())
    assert report(stored) == 0
    (home,) = Path("site/implementations").iterdir()
    assert len(list(home.glob("check-*.html"))) == len(stored["findings"]) > 0


@pytest.mark.parametrize(
    ("whole", "later", "day", "red"),
    [
        ({}, {}, 1, False),
        ({}, {"version": "2"}, 2, False),
        ({}, {"finding": True}, 2, True),
        ({"finding": True}, {}, 1, True),
        ({"finding": True}, {"finding": True}, 1, True),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_whole_run_hides_no_later_version_or_finding(whole, later, day, red, order):
    assert report(*[results(1, **whole), results(2, filtered=True, **later)][::order]) == 0
    (shown,) = json.loads(Path("site/data/summary.json").read_text())["implementations"]
    assert shown["selection"] == str(day)
    assert ("finding" in Path("site", shown["badge"]).read_text()) == red
    page = Path("site/implementations/fake/index.html").read_text()
    assert ("A later one" in page) == (day == 1)


def test_the_owners_files_are_not_written_over(capsys):
    Path("site/.git").mkdir(parents=True)
    Path("site/site.css").write_text("mine")
    assert report(results()) == 2
    assert "holds site.css" in capsys.readouterr().err
    Path("site/site.css").unlink()
    assert (report(results()), report(results())) == (0, 0)


def test_a_missing_field_is_named(capsys):
    assert report({key: it for key, it in results().items() if key != "claims"}) == 2
    assert report(results(), spec={"kind": "stridewise-spec"}) == 2
    first, second = capsys.readouterr().err.splitlines()
    assert "'claims'" in first
    assert "spec.json: the field 'rules' is missing" in second
