"""Makes a static site from the results of check, fuzz and bench."""

import sys
from pathlib import Path

from stridewise.client import printable
from stridewise.commands import arguments
from stridewise.site import archive, folder
from stridewise.site.pages import Site
from stridewise.site.specification import Specification

_EXAMPLES = """examples:
  stridewise report results.json --out site
  stridewise report results/ --out site --title 'My library'    every run, with its history
"""


def main(words: list[str]) -> int:
    parser = arguments.parser("report", __doc__, _EXAMPLES)
    add = parser.add_argument
    add("results", nargs="+", type=Path, metavar="RESULTS", help="--json files, or folders of them")
    add("--out", required=True, type=Path, metavar="FOLDER", help="where the site goes")
    add("--title", default="stridewise", help="at the top of every page")
    add("--spec", type=Path, metavar="FILE", help="from `stridewise spec --json`; saves its time")
    options = parser.parse_args(words)
    folder.check_free(options.out)
    results = archive.load(options.results)
    for note in results.skipped:
        print(printable(f"Skipped {note}"), file=sys.stderr)
    spec = Specification(options.spec) if options.spec else Specification.from_program()
    count = folder.write(options.out, Site(results, spec, options.title).files())
    print(f"Wrote {count:,} files. Open {options.out / 'index.html'}")
    return 0
