"""Times the Python module beside its peers, or any implementation through its adapter."""
