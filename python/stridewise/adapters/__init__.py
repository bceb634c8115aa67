"""The shipped adapters. Each runs as `python -m stridewise.adapters.NAME`."""
