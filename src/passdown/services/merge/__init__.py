"""Merge the memory's files, for git and between stores."""
