"""Which records earlier imports took, as hashes, so that one deleted since does not come back.

Each import adds a file named after its content, so receipts never conflict in a merge.
"""

import re
from collections.abc import Sequence

from passdown.formats import names
from passdown.kinds.facts import reading
from passdown.store.change import Change
from passdown.store.store import Store
from passdown.worktree.tree import join

HASH_LENGTH = 16
_LINE = re.compile(rb"(?m)^([0-9a-f]{16}) ([0-9a-f]{16})\b")
_HEADING = "# Records that `passdown import` took: a hash of each one's name, and of its content.\n"
_MOST_LINES = 100_000  # keeps a receipt under the size limit


def _folder(store: Store) -> str:
    return join(reading.folder(store), ".imported")


def has_receipt(store: Store, format: str) -> bool:
    return any(name.startswith(f"{format}-") for name in store.tree.names(_folder(store)))


def read(store: Store) -> list[tuple[str, str]]:
    """Each record's key and digest."""
    folder = _folder(store)
    files = (store.tree.read(join(folder, name)) for name in store.tree.names(folder))
    lines = (line for file in files if file for line in _LINE.findall(file.data))
    return [(key.decode(), digest.decode()) for key, digest in lines]


def write(change: Change, format: str, taken: Sequence[tuple[str, str]]) -> None:
    lines = sorted(f"{key} {digest}\n" for key, digest in taken)
    for start in range(0, len(lines), _MOST_LINES):
        text = _HEADING + "".join(lines[start : start + _MOST_LINES])
        name = f"{format}-{names.short_hash(text, 12)}.txt"
        change.put_text(join(_folder(change.store), name), text)
