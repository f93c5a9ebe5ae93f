"""Start a run with one bounded read."""
