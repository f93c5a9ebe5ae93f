"""`Change`, which `Store.change` gives to a write, and what every write takes and returns."""

from passdown.store.edits import ChangeOf, WriteOptions, Written, diff
from passdown.store.store import Store

__all__ = ["Change", "WriteOptions", "Written", "diff"]

Change = ChangeOf[Store]
