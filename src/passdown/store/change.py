"""`Change`, which `Store.change` gives to a write, and what every write takes and returns."""

from typing import TYPE_CHECKING

from passdown.store.edits import ChangeOf, WriteOptions, Written, diff

__all__ = ["Change", "WriteOptions", "Written", "diff"]

if TYPE_CHECKING:
    from passdown.store.store import Store

    Change = ChangeOf[Store]
else:  # the class itself, so that `isinstance` and `dir` work
    Change = ChangeOf
