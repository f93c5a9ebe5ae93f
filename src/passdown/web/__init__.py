"""The view: the same pages, served on loopback or written as a static site."""
