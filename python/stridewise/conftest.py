import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True, scope="session")
def source_tree_for_child_processes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
        yield
