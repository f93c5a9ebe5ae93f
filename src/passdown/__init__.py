"""Durable memory for AI agents, as plain files in git.

The names in `__all__` are the public library, and `passdown.kit` is for writing a kind. Every other
submodule is private.
"""

from passdown.exports import from_stub

__getattr__, __dir__ = from_stub(__name__)
