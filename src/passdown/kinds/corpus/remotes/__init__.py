"""One file on the default branch of a repository elsewhere, read and written with no clone."""
