"""Names, numbers and prose, made safe for a path or a page."""

import hashlib
import re

from markdown_it import MarkdownIt
from markupsafe import Markup

_CODE_SPANS = MarkdownIt("zero").enable("backticks")


def slug(name: str) -> str:
    """A file name that is the same in every build, and differs for names that differ."""
    if re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,99}", name):
        return name
    plain = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40]
    return f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}".lstrip("-")


def prose(text: str) -> Markup:
    """Text in which only backticks have a meaning."""
    return Markup(_CODE_SPANS.renderInline(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(part: int, whole: int) -> str:
    """Rounded down, so that only a whole is 100%."""
    return "100%" if part == whole else f"{part * 1000 // whole / 10:.1f}%"


def times(ratio: float) -> str:
    return f"{ratio:,.{2 if ratio < 10 else 1 if ratio < 100 else 0}f}\N{MULTIPLICATION SIGN}"


def report_url(report: str) -> str | None:
    """Where a public report is, given as an address or as `owner/repository#number`."""
    if match := re.fullmatch(r"([\w.-]+/[\w.-]+)#(\d+)", report):
        return f"https://github.com/{match[1]}/issues/{match[2]}"
    return report if re.fullmatch(r"https://\S+", report) else None
