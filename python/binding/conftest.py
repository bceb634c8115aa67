from stridewise.conftest import source_tree_for_child_processes  # noqa: F401
