"""Report every problem in the memory, and in the edits since a revision."""
