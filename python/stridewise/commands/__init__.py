"""The commands that are written in Python. Each runs as `python -m`."""
