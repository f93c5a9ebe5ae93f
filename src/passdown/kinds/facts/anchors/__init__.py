"""The named parts of a file and their hashes, from its name and bytes alone."""
