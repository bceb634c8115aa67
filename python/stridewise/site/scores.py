"""Where an implementation stands: its cases by op, aspect and outcome, and its findings."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple, Self

from stridewise.kit.wire import Json
from stridewise.site import text

OUTCOMES = {
    "passed": "All that could be compared agrees with the specification.",
    "wrong": "A wrong answer that is on no list of expected failures.",
    "known": "A wrong answer that is listed as a bug.",
    "by-design": "A difference that is listed as intended.",
    "crashed": "The process died or gave no answer in time, whether or not that is listed.",
    "adapter-error": "The adapter broke. That says nothing about the library.",
    "unsupported": "Outside what the implementation claims: neither a pass nor a failure.",
}
FAILURES = ("wrong", "crashed", "adapter-error", "known", "by-design")  # The gravest first.

ALL, EXTENSIONS = "all", "extensions"
ASPECTS = {
    ALL: "Whole cases, without extensions.",
    "shape": "The kind of result, its dtype and its sizes.",
    "values": "The elements.",
    "aliasing": "Whether the result is a view or a copy.",
    "strides": "The strides and offset that address something.",
    "all-strides": "Every stride and offset, even those that address nothing.",
    "refusals": "An error for each invalid call, and for no valid one.",
    "error-types": "The class of the error.",
    "messages": "The first line of the error's text.",
    EXTENSIONS: "Calls that PyTorch refuses and that have one natural meaning.",
}
_CRASHES = ("crashed", "timed-out")

Score = Counter[str]  # Cases by outcome.


def judged(score: Score) -> int:
    return score.total() - score["unsupported"] - score["adapter-error"]


def date_of(given: str) -> datetime:
    return datetime.fromisoformat(given).astimezone(UTC)


def _listed_as(entry: Json) -> str:
    return "by-design" if entry["by_design"] else "known"


def _cases_by_op(group: Json) -> dict[str, dict[str, int]]:
    """And then by kind. An entry of a list may excuse several of each."""
    return group.get("ops") or {group["op"] or "": {group["kind"]: group["count"]}}


def _score(results: Json, part: str, op: str | None = None) -> Score:
    """`part` is core or extensions."""
    given = (results if op is None else results["ops"][op])[part]
    counts = given["counts"]
    score = Counter(
        {
            "passed": counts["passed"],
            "wrong": counts["wrong"],
            "known": counts["expected"] - given["by_design"],
            "by-design": given["by_design"],
            "crashed": counts["crashed"] + counts["timed_out"],
            "adapter-error": counts["adapter_error"],
            "unsupported": counts["unsupported"],
        }
    )
    for entry in results["excused"]:
        if entry["extension"] != (part == EXTENSIONS):
            continue
        for its_op, kinds in _cases_by_op(entry).items():
            if op in (None, its_op):
                moved = min(sum(kinds.get(kind, 0) for kind in _CRASHES), score[_listed_as(entry)])
                score.update({"crashed": moved, _listed_as(entry): -moved})
    return +score


def _scores_by_aspect(results: Json, op: str | None) -> dict[str, Score]:
    scores = {ALL: _score(results, "core", op), EXTENSIONS: _score(results, EXTENSIONS, op)}
    names = {"passed": "passed", "failed": "wrong", "expected": "known", "by_design": "by-design"}
    for aspect, counts in (results if op is None else results["ops"][op])["core"][
        "aspects"
    ].items():
        scores[aspect] = +Counter({ours: counts[theirs] for theirs, ours in names.items()})
    return scores


class Run(NamedTuple):
    """What the history keeps of one check or fuzz."""

    name: str
    version: str
    command: str
    date: datetime
    selection: str
    partial: bool  # It left out some ops or rules, or could not finish.
    score: Score
    unexpected: int  # Groups of findings, and ops that are no longer supported.
    has_verdict: bool

    @classmethod
    def read(cls, results: Json) -> Self:
        run, score = results["run"], _score(results, "core")
        return cls(
            name=results["implementation"]["name"],
            version=results["implementation"]["version"],
            command="fuzz" if run["selection"].startswith("fuzz") else "check",
            date=date_of(run["date"]),
            selection=run["selection"],
            partial=run["filtered"] or run["aborted"] or not run["of_the_suite"],
            score=score,
            unexpected=len(results["findings"]) + len(results["dropped"]),
            has_verdict=judged(score + _score(results, EXTENSIONS)) > 0 and not run["aborted"],
        )


@dataclass
class Finding:
    """A group of failures, expected or not, with its smallest case."""

    group: Json
    command: str

    def __post_init__(self) -> None:
        group = self.group
        self.listed = group["verdict"] == "expected"
        self.rule: str = group["rule"] or ""
        self.count = int(group["count"])
        self.outcome = self._outcome(group["kind"])
        kinds = {kind for its in _cases_by_op(group).values() for kind in its}
        self.outcomes = sorted({self.outcome, *map(self._outcome, kinds)})
        key = "-".join(filter(None, [self.rule, group["op"], group["kind"]]))
        source = "listed" if self.listed else f"{self.command}{'-new' * group['new']}"
        self.slug = text.slug(f"{source}-{group['name'] if self.listed else key}")
        self.title: str = group["title"].removeprefix(f"{self.rule}: ")
        # The cells of the scoreboard that lead here.
        self.cells = {
            (op, aspect)
            for op, kinds in _cases_by_op(group).items()
            for kind in kinds
            for aspect in self._aspects(kind)
        }

    def _outcome(self, kind: str) -> str:
        if kind in _CRASHES:
            return "crashed"
        if self.listed:
            return _listed_as(self.group)
        return kind if kind == "adapter-error" else "wrong"

    def _aspects(self, kind: str) -> list[str]:
        if self.group["extension"]:
            return [EXTENSIONS]
        return [ALL, "refusals" if kind in ("refused", "accepted") else kind]


class Shown(NamedTuple):
    """A run that the site shows in full."""

    run: Run
    results: Json
    scores: dict[str | None, dict[str, Score]]  # By op, or None for all, and then by aspect.
    findings: list[Finding]

    @classmethod
    def read(cls, run: Run, results: Json) -> Self:
        scores = {op: _scores_by_aspect(results, op) for op in [None, *results["ops"]]}
        groups = results["findings"] + results["excused"]
        return cls(run, results, scores, [Finding(group, run.command) for group in groups])


def _stands_for(whole: Run, later: Run) -> bool:
    """Whether a whole run may be shown in place of a later one that left something out."""
    return whole.version == later.version and (whole.unexpected > 0 or later.unexpected == 0)


@dataclass
class Implementation:
    name: str
    history: list[Run] = field(default_factory=list)
    shown: dict[str, Shown] = field(default_factory=dict)  # By command.
    _latest: dict[str, Shown] = field(default_factory=dict)
    _latest_whole: dict[str, Shown] = field(default_factory=dict)

    def add(self, run: Run, results: Json) -> None:
        self.history.append(run)
        self.history.sort(key=lambda run: run.date)
        for kept in [self._latest] if run.partial else [self._latest, self._latest_whole]:
            if run.command not in kept or run.date >= kept[run.command].run.date:
                kept[run.command] = Shown.read(run, results)
        latest = self._latest[run.command]
        whole = self._latest_whole.get(run.command, latest)
        self.shown[run.command] = whole if _stands_for(whole.run, latest.run) else latest

    @property
    def slug(self) -> str:
        return text.slug(self.name)

    @property
    def main(self) -> Shown:
        """The run on the scoreboard."""
        return self.shown.get("check") or self.shown["fuzz"]

    @property
    def ops(self) -> list[str]:
        return sorted(self.main.results["ops"])

    @property
    def unexpected(self) -> int:
        return sum(shown.run.unexpected for shown in self.shown.values())

    @cached_property
    def findings(self) -> list[Finding]:
        """The gravest first. An entry of a list that both commands needed is shown by the check."""
        both = [self.shown[command] for command in ("fuzz", "check") if command in self.shown]
        by_slug = {finding.slug: finding for shown in both for finding in shown.findings}
        return sorted(
            by_slug.values(), key=lambda f: (f.listed, FAILURES.index(f.outcome), -f.count, f.slug)
        )

    @cached_property
    def cells_with_findings(self) -> set[tuple[str, str]]:
        return {cell for finding in self.findings for cell in finding.cells}

    def score(self, op: str | None = None, aspect: str = ALL) -> Score:
        return self.main.scores.get(op, {}).get(aspect, Counter())

    def standing(self) -> tuple[str, str]:
        """A few words for its badge, and the outcome whose colour they take."""
        score = self.score()
        if self.unexpected:
            return text.counted(self.unexpected, "finding"), "wrong"
        if not self.main.run.has_verdict or not judged(score):
            return "no verdict", "unsupported"
        share = text.percent(score["passed"], judged(score))
        words = f"{share} of {text.counted(judged(score), 'case')}"
        return words, "known" if score["known"] or score["crashed"] else "passed"
