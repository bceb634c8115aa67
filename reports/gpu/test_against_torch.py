"""All of the comparison with PyTorch that can run with no GPU."""

import json
import runpy
from pathlib import Path

import pytest

torch = pytest.importorskip("torch")
script = runpy.run_path(str(Path(__file__).with_name("against_torch.py")))


def line(work, **fields):
    return {
        "gpu": "test",
        "version": "0",
        "name": f"copy/{work}",
        "work": work,
        "dtype": "float32",
        "sizes": [2, 3, 4],
        "strides": [12, 4, 1],
        "lengths": [],
        "mebibytes": 64,
        "bytes_read": 96,
        "bytes_written": 96,
        "calls": 10,
        "samples": [2.0, 9.0, 1.0],
        "copy_samples": [1.8],
        **fields,
    }


def run_route(work, **fields):
    names = script["operands"](line(work, **fields), "cpu")
    return eval(script["ROUTES"][work], names), names


def test_copy_packs_its_source():
    result, names = run_route("copy", strides=[1, 2, 6])
    assert result.is_contiguous()
    assert names["x"].stride() == (1, 2, 6)
    assert torch.equal(result, names["x"])


@pytest.mark.parametrize("work", ["fill", "uniform", "normal", "integer"])
def test_fills_keep_the_layout(work):
    result, _ = run_route(work, dtype="bfloat16", strides=[12, 1, 3])
    assert result.stride() == (12, 1, 3)


@pytest.mark.parametrize("work", ["pad", "pad-strided"])
def test_padding(work):
    result, names = run_route(work, lengths=[3, 1])
    assert torch.equal(result.flatten(0, 1), torch.cat([names["values"], torch.zeros(2, 4)]))


def test_unpadding():
    result, names = run_route("unpad", lengths=[1, 3])
    assert torch.equal(result, torch.cat([names["x"][0, :1], names["x"][1]]))


def test_results_survive_a_cut_line_and_a_broken_route(tmp_path, monkeypatch):
    def time_on_gpu(given):
        if given["work"] == "pad":
            raise RuntimeError("no such op")
        return [6.0]

    monkeypatch.setitem(script["main"].__globals__, "time_on_gpu", time_on_gpu)
    lines, output = tmp_path / "lines.jsonl", tmp_path / "results.json"
    slow = line("pad", copy_samples=[1.0])
    lines.write_text(f'{json.dumps(line("copy"))}\n{json.dumps(slow)}\n{{"gpu": ')
    assert script["main"]([str(lines), str(output)]) == 1

    from stridewise.bench import results, tables

    written = results.read(output)
    rate, mean = written["targets"]
    assert (rate["met"], rate["misses"]) == (False, ["copy/pad/float32 64MB: 50%"])
    assert (mean["met"], mean["figure"]) == (True, "3.00x over 1 rows")
    assert "no such op" in written["left_out"][0]["reason"]
    assert "**3.00x** torch" in tables.markdown(written)
