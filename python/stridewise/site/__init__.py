"""The static site that `stridewise report` makes from results."""
