"""The site in headless Chromium. STRIDEWISE_RESULTS names a folder of results to add to it."""

import json
import os
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from stridewise import program
from stridewise.commands import bench, report

HTML = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
ADAPTER = f"""
from stridewise import kit
from stridewise.adapters.numpy import NumPy

def refuse(x):
    raise ValueError({HTML!r})

adapter = NumPy()
adapter.name = adapter.version = {HTML!r}
adapter.ops = {{**adapter.ops, "neg": refuse, "flip": lambda x, dims: x.copy()}}
kit.serve(adapter)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    results = tmp_path_factory.mktemp("results")
    (results / "adapter.py").write_text(ADAPTER)
    for target in ("optimized", "adapter.py"):
        words = ["check", target, "--quick", "--only=op=neg,flip", f"--json={target}.json"]
        subprocess.run([program.path(), *words], cwd=results, stdout=subprocess.DEVNULL)
    words = ["--only=copy/", "--size=4KB", "--peer=numpy", "--rounds=3"]
    assert bench.main([*words, f"--json={results / 'bench.json'}"]) == 0
    out = tmp_path_factory.mktemp("site")
    more = [os.environ["STRIDEWISE_RESULTS"]] if "STRIDEWISE_RESULTS" in os.environ else []
    assert report.main([str(results), *more, "--out", str(out)]) == 0
    return out


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, site):
    """The front page. An error in the console, or a request beyond the site, fails the test."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda it: it.url.startswith(site.as_uri()) or trouble.append(it.url))
    page.goto((site / "index.html").as_uri())
    yield page
    page.close()
    assert trouble == []


class Anchors(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links = set(), set()
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.ids |= {value for name, value in attributes if name == "id"}
        self.links |= {value for name, value in attributes if name in ("href", "src")}


def test_every_link_leads_somewhere(site):
    pages = {path: Anchors(path) for path in site.rglob("*.html")}
    for path, anchors in pages.items():
        for link in map(urlsplit, anchors.links):
            if link.scheme in ("", "file"):
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.is_file(), (path, link)
                assert not link.fragment or link.fragment in pages[target].ids, (path, link)


@pytest.mark.parametrize("width", [1280, 375])
def test_each_sort_of_page_opens_and_fits(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
    folders = {path.parent for path in site.rglob("*.html")}
    for folder in folders:
        paths = sorted(folder.glob("*.html"))
        for path in {*paths[:2], *paths[-2:], *folder.glob("index.html")}:
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_a_cell_leads_to_its_finding_and_that_to_its_rule(page):
    page.locator("#ops tr[data-q=flip] td a[href*=img]").first.click()
    shown = page.locator("#findings li:visible")
    assert 0 < shown.count() < page.locator("#findings li").count()
    assert all("flip" in text for text in shown.all_inner_texts())
    shown.first.locator("a").click()
    assert {"expected", "actual"} <= set(page.inner_text("main").lower().split())
    page.locator("main a[href*='spec/'][href*='#']").first.click()
    assert page.locator(":target").inner_text().startswith("flip.")


def test_the_ops_can_be_filtered(page):
    page.fill("input[name=q]", "neg")
    assert page.locator("#ops tr:visible").count() == 1
    page.reload()
    assert page.locator("#ops tr:visible").count() == 1


def test_html_from_an_adapter_is_shown_as_text(page, site):
    assert HTML in page.inner_text("table.standings")
    (home,) = site.glob("implementations/*img*")
    shown = 0
    for path in home.glob("*.html"):
        page.goto(path.as_uri())
        assert page.title() != "1" and page.locator("img[src=x]").count() == 0
        shown += f"ValueError: {HTML}" in page.inner_text("main")
    assert shown
    summary = json.loads((site / "data/summary.json").read_text())
    (badge,) = (it["badge"] for it in summary["implementations"] if it["name"] == HTML)
    assert "<script" not in Path(site, badge).read_text()
