import re
import subprocess
from pathlib import Path

from stridewise import program


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_example_builds_against_the_installed_package_and_passes(tmp_path):
    prefix, build = tmp_path / "installed", tmp_path / "example"
    run("cmake", "--install", program.path().parents[1], "--prefix", prefix)
    source = Path(__file__).parent
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    passed = re.findall(r"OK \] MyTensors\.(\w+)", run(build / "my_backend_test"))
    assert sorted(passed) == ["clone", "fuzz", "select", "transpose"]
    assert "Examples:" in run(prefix / "bin" / "stridewise", "init", "--help")
