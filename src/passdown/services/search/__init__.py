"""Find, list and show records."""
