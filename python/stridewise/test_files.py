import os
from pathlib import Path

from stridewise import files


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("real")
    files.write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"new"


def test_a_pipe_is_written_to():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        files.check_writable(Path(f"/dev/fd/{writing}"))
        files.write_atomically(Path(f"/dev/fd/{writing}"), b"new")
        os.close(writing)
        assert pipe.read() == b"new"


def test_a_trial_leaves_only_the_folder(tmp_path):
    files.check_writable(tmp_path / "new" / "results.json")
    assert list(tmp_path.rglob("*")) == [tmp_path / "new"]
