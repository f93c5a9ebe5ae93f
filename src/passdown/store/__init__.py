"""All input and output: settings, the one write path, the index and git."""
