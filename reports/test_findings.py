import runpy
from pathlib import Path
from types import SimpleNamespace

findings = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("findings.py"))))


def test_the_pages_are_current():
    stale = [path.name for path, page in findings.pages().items() if path.read_text() != page]
    assert not stale, "run python3 reports/findings.py"


def test_every_list_is_surveyed():
    assert {path.parent.name for path in findings.LISTS.glob("*/*.toml")} <= {*findings.surveyed()}


def test_a_cause_stays_text():
    assert (
        findings.text("a * b <c> |\n `x[*]` fill_ _refs") == r"a \* b \<c> \| `x[*]` fill_ \_refs"
    )
