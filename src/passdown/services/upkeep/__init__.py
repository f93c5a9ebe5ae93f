"""Set up, edit, tidy and export the memory, and say what awaits a person."""
