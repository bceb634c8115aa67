"""Every file of the site, with its path."""

import json
from collections import defaultdict
from collections.abc import Iterator
from importlib import resources
from typing import Any
from urllib.parse import urlencode

import jinja2
import orjson

import stridewise
from stridewise.bench.tables import duration
from stridewise.documents import BadInput
from stridewise.kit.wire import Json
from stridewise.site import scores, specification, speeds, storage, text
from stridewise.site.archive import Archive
from stridewise.site.scores import ALL, ASPECTS, FAILURES, OUTCOMES, Implementation
from stridewise.site.specification import Specification
from stridewise.site.speeds import Series

File = tuple[str, str | bytes]


def _home(implementation: Implementation) -> str:
    return f"implementations/{implementation.slug}/"


def _cell_link(implementation: Implementation, op: str, aspect: str) -> str | None:
    """To the findings of a cell, or else to those of its op: a case is filed under one fault."""
    if not any(implementation.score(op, aspect)[outcome] for outcome in FAILURES):
        return None
    exact = (op, aspect) in implementation.cells_with_findings
    query = urlencode({"op": op, "aspect": aspect} if exact else {"op": op})
    return f"{_home(implementation)}findings.html?{query}"


def _scoreboard_path(aspect: str) -> str:
    return "index.html" if aspect == ALL else f"aspects/{aspect}.html"


def _summary(implementation: Implementation) -> Json:
    def of_run(run: scores.Run) -> Json:
        keys = ("command", "version", "date", "selection", "score", "unexpected")
        return {key: getattr(run, key) for key in keys}

    return {
        "name": implementation.name,
        **of_run(implementation.main.run),
        "unexpected": implementation.unexpected,
        "badge": f"badges/{implementation.slug}.svg",
        "files": [f"data/{command}-{implementation.slug}.json" for command in implementation.shown],
        "ops": {op: implementation.main.scores[op] for op in implementation.ops},
        "history": list(map(of_run, implementation.history)),
    }


class Site:
    def __init__(self, archive: Archive, spec: Specification, title: str) -> None:
        self.spec = spec
        self.implementations = [it for _, it in sorted(archive.implementations.items())]
        self.series = [it for _, it in sorted(archive.series.items())]
        self.templates = jinja2.Environment(
            loader=jinja2.PackageLoader("stridewise.site"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.filters.update(
            anchor=specification.anchor,
            commas="{:,}".format,
            counted=text.counted,
            duration=lambda seconds: duration(seconds).replace("us", "\N{MICRO SIGN}s"),
            judged=scores.judged,
            percent=text.percent,
            prose=text.prose,
            report_url=text.report_url,
            slug=text.slug,
            times=text.times,
        )
        self.templates.globals.update(
            ALL=ALL,
            ASPECTS=ASPECTS,
            FAILURES=FAILURES,
            OUTCOMES=OUTCOMES,
            all_series=self.series,
            cell_link=_cell_link,
            home=_home,
            implementations=self.implementations,
            mean_speedups=speeds.mean_speedups,
            median_share=speeds.median_share,
            scoreboard_path=_scoreboard_path,
            site_title=title,
            spec=spec,
            version=stridewise.__version__,
        )

    def files(self) -> Iterator[File]:
        yield ".nojekyll", ""
        for asset in (resources.files("stridewise.site") / "static").iterdir():
            yield asset.name, asset.read_bytes()
        ops = sorted({op for it in self.implementations for op in it.ops})
        for aspect in ASPECTS:
            yield self._page(_scoreboard_path(aspect), "scoreboard.html", aspect=aspect, ops=ops)
        for implementation in self.implementations:
            yield from self._implementation(implementation)
        yield self._page("performance/index.html", "performance.html")
        yield from map(self._performance, self.series)
        yield from self._specification()
        yield from self._data()

    def _page(self, path: str, template: str, **names: Any) -> File:
        root = "../" * path.count("/")
        try:
            return path, self.templates.get_template(template).render(root=root, **names)
        except jinja2.UndefinedError as error:
            raise BadInput(f"the results lack a field that {path} needs: {error}") from error

    def _implementation(self, it: Implementation) -> Iterator[File]:
        home = _home(it)
        yield self._page(f"{home}index.html", "implementation.html", it=it, plots=_run_plots(it))
        yield self._page(f"{home}findings.html", "findings.html", it=it)
        yield self._page(f"badges/{it.slug}.svg", "badge.svg", it=it)
        for finding in it.findings:
            case = finding.group["case"]
            inputs = list(case["inputs"].items())
            case_text = json.dumps(case)
            if len(case_text) > 4000:
                yield f"{home}{finding.slug}.json", case_text + "\n"
            yield self._page(
                f"{home}{finding.slug}.html",
                "finding.html",
                it=it,
                finding=finding,
                pictures=storage.compare(finding.group),
                inputs={name: storage.of_input(given) for name, given in inputs[:4]},
                case_text=case_text if len(case_text) <= 4000 else None,
            )

    def _performance(self, series: Series) -> File:
        from stridewise.site import plots  # Matplotlib is slow to import.

        def plots_of(name: str, rows: list[speeds.Row]) -> list[plots.Plot]:
            both = plots.speedups(name, rows, series.peers), plots.shares(name, rows)
            return [plot for plot in both if plot]

        groups, lines = series.groups(), series.history()
        title = "Speed against the yardstick, as a multiple of the first run's"
        return self._page(
            f"performance/{series.slug}.html",
            "series.html",
            series=series,
            overview=plots_of("All workloads", series.rows) if len(groups) > 1 else [],
            groups=[(name, rows, plots_of(name, rows)) for name, rows in groups.items()],
            history=plots.history(title, lines, ratios=True) if lines else None,
        )

    def _specification(self) -> Iterator[File]:
        broken_by = defaultdict(list)
        for it in self.implementations:
            for rule in {finding.rule for finding in it.findings}:
                broken_by[rule].append(it)

        def under_rule(rule: str) -> str:
            template = self.templates.get_template("coverage.html")
            return template.render(root="../", id=rule, broken_by=broken_by)

        for name in self.spec.pages:
            path = f"spec/{specification.page_path(name)}"
            if name == specification.RULES_PAGE:
                yield self._page(path, "rules.html", broken_by=broken_by)
            else:
                body = self.spec.html(name, under_rule)
                yield self._page(path, "spec.html", name=name.removesuffix(".md"), body=body)

    def _data(self) -> Iterator[File]:
        files = {
            f"{command}-{it.slug}.json": shown.results
            for it in self.implementations
            for command, shown in it.shown.items()
        }
        performance = []
        for series in self.series:
            runs = {
                f"bench-{series.slug}{f'-{age}' if age else ''}.json": run.results
                for age, run in enumerate(series.current)
            }
            files |= runs
            performance.append(
                {
                    **{key: getattr(series, key) for key in ("subject", "threads", "seed")},
                    "files": [f"data/{name}" for name in runs],
                    "history": series.history(),
                }
            )
        summary = {
            "kind": "stridewise-site",
            "format": 1,
            "implementations": list(map(_summary, self.implementations)),
            "performance": performance,
        }
        files = {"summary.json": summary, "spec.json": self.spec.json, **files}
        sizes = {}
        for name, content in files.items():
            encoded = orjson.dumps(content, option=orjson.OPT_APPEND_NEWLINE)
            sizes[name] = len(encoded)
            yield f"data/{name}", encoded
        yield self._page("data/index.html", "data.html", sizes=sizes)


def _run_plots(it: Implementation) -> list[Any]:
    """Over the runs that chose their cases as the one on the scoreboard did."""
    shown = it.main.run
    runs = [(run.date, run.score) for run in it.history if run.selection == shown.selection]
    if len({date for date, _ in runs}) < 2:
        return []
    from stridewise.site import plots

    def lines(*outcomes: str) -> dict[str, Any]:
        return {
            outcome.replace("-", " "): [(date, score[outcome]) for date, score in runs]
            for outcome in outcomes
            if outcome in ("passed", "wrong") or any(score[outcome] for _, score in runs)
        }

    return [
        plots.history("Cases that pass", lines("passed", "unsupported")),
        plots.history("Cases that fail", lines(*FAILURES)),
    ]
