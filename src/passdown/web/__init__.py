"""The view: the same read-only pages, served on loopback or written as a static site."""
