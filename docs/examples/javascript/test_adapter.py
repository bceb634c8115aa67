import json
import shutil
import subprocess
from pathlib import Path

import pytest

from stridewise import program
from stridewise.commands import doctor

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
HERE = Path(__file__).parent


def check(folder, results, *options):
    command = [program.path(), "check", "--quick", "--json", results, *options]
    subprocess.run([*command, "--", "node", folder / "adapter.mjs"], check=False)
    return json.loads(results.read_text())


def test_inputs_come_back_unharmed():
    assert doctor.main(["--", "node", str(HERE / "adapter.mjs")]) == 0


def test_the_library_conforms(tmp_path):
    results = check(HERE, tmp_path / "results.json")
    assert results["findings"] == []
    assert all(results["ops"][op]["counts"]["passed"] for op in results["claims"]["ops"])


def test_a_forgotten_offset_is_found(tmp_path):
    shutil.copy(HERE / "adapter.mjs", tmp_path)
    source = (HERE / "strided.mjs").read_text()
    (tmp_path / "strided.mjs").write_text(source.replace("this.offset + wrap(", "wrap("))
    findings = check(tmp_path, tmp_path / "results.json", "--only=op=select")["findings"]
    assert {finding["op"] for finding in findings} == {"select"}


def test_a_byte_order_mark_and_blank_lines_change_nothing():
    cases = '\ufeff{"id": "a", "steps": []}\r\n\r\n{"id": "b", "steps": []}\r\n'
    answers = subprocess.check_output(["node", HERE / "adapter.mjs"], input=cases.encode())
    assert [json.loads(line)["id"] for line in answers.splitlines()[1:]] == ["a", "b"]
