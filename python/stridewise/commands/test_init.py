import pytest

from stridewise import commands


def test_the_starter_is_sound(tmp_path):
    assert commands.run("init", [str(tmp_path / "new")]) == 0
    assert commands.run("doctor", [str(tmp_path / "new" / "stridewise_adapter.py")]) == 0


@pytest.mark.parametrize("name", ["stridewise_adapter.py", "test_stridewise.py"])
def test_nothing_is_written_if_a_file_is_there(tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    assert commands.run("init", [str(tmp_path)]) == 2
    assert name in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
