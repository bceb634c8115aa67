"""The specification's pages and the coverage of its rules, as `stridewise spec --json` has them."""

import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from stridewise import program
from stridewise.documents import BadInput, blaming, read_json
from stridewise.kit.wire import Json

RULES_PAGE = "rules.md"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def anchor(heading: str) -> str:
    """As GitHub makes it, since the pages link to each other so."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def page_path(name: str) -> str:
    return "index.html" if name == "README.md" else name.removesuffix(".md") + ".html"


class Specification:
    def __init__(self, path: Path) -> None:
        given = read_json(path)
        if not isinstance(given, dict) or given.get("kind") != "stridewise-spec":
            raise BadInput(f"{path} was not written by `stridewise spec --json`")
        self.json: Json = given
        with blaming(path):
            self.rules: dict[str, Json] = dict(given["rules"])
            self.pages: dict[str, str] = dict(given["pages"])
        if odd := [name for name in self.pages if not re.fullmatch(r"\w+\.md", name)]:
            raise BadInput(f"{path}: {odd[0]!r} is not the name of a page")

    @classmethod
    def from_program(cls) -> "Specification":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "spec.json"
            if subprocess.run([program.path(), "spec", "--json", path], check=False).returncode:
                raise BadInput("`stridewise spec` failed")
            return cls(path)

    def op_link(self, op: str) -> str | None:
        """From the root of the site. Results of another version may have other ops and rules."""
        return f"spec/{op}.html" if f"{op}.md" in self.pages else None

    def rule_link(self, rule: str, op: str | None = None) -> str | None:
        if rule not in self.rules:
            return None
        return f"spec/{op if op in self.rules[rule]['ops'] else 'rules'}.html#{anchor(rule)}"

    def html(self, name: str, under_rule: Callable[[str], str]) -> Markup:
        """`under_rule` gives the HTML to put under the heading of a rule."""
        tokens = _MARKDOWN.parse(re.sub(r"\A<!--.*?-->", "", self.pages[name]))
        page: list[Token] = []
        for at, token in enumerate(tokens):
            page.append(token)
            if token.type == "heading_open":
                token.attrSet("id", anchor(tokens[at + 1].content))
            elif token.type == "heading_close" and (rule := tokens[at - 1].content) in self.rules:
                page.append(Token("html_block", "", 0, content=str(under_rule(rule))))
            for link in token.children or []:
                target, mark, place = str(link.attrs.get("href", "")).partition("#")
                if target in self.pages:
                    link.attrSet("href", page_path(target) + mark + place)
        html = _MARKDOWN.renderer.render(page, _MARKDOWN.options, {})
        return Markup(html.replace("<pre>", '<pre tabindex="0">'))
