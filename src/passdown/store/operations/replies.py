"""Turn an operation's result into lines of text. Dry runs and paging are worded here alone."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from passdown.store.operations.declare import Aside


def lines(
    result: Any,
    says: str | Callable[[Any], str],
    text: str | Iterable[str],
    *,
    root: str = "",
    offset: int = 0,
    for_model: bool = False,
) -> Iterator[str]:
    """Yield the reply in order: a diff, the headline, its own `text`, the end, the notices.

    The result's attributes decide: `dry_run`, `change`, `commit`, `next_offset` and `notices`.
    A path is shown from `root`, since a reader in a project could not open another store's.
    """
    dry_run, body = getattr(result, "dry_run", False), list[str]()
    if dry_run and getattr(result, "diff", ""):
        yield result.diff.removesuffix("\n")
    if says and not dry_run:
        body.append(_headline(result, says, root, for_model))
        yield body[0]
    for line in [text] if isinstance(text, str) else text:
        body.append(line)
        yield line
    if dry_run:
        yield "Dry run: nothing was written."
    elif commit := hasattr(result, "change") and result.commit:
        yield from [] if any(commit[:10] in line for line in body) else [f"Committed {commit[:10]}"]
    if getattr(result, "next_offset", None):
        yield _more(result, offset, for_model)
    yield from map(Aside, getattr(result, "notices", ()))


def _headline(written: Any, says: str | Callable[[Any], str], root: str, for_model: bool) -> str:
    where = written.id + (f" in {os.path.join(root, written.path)}" if written.path else "")
    if written.waiting:
        return f"Waits for a person's approval: {', '.join(written.waiting[:5])}"
    if written.change is None:
        return f"Nothing to change: {where}"
    line = f"{says if isinstance(says, str) else says(written)} {where}"
    return f"{line} (change {written.change})." if for_model else line


def _more(page: Any, offset: int, for_model: bool) -> str:
    total, end = getattr(page, "total", 0), page.next_offset
    if for_model:
        return f"\nThere is more{f', {total:,} in all' * (total > end)}: call with offset {end}."
    line = f"{end - offset} of {total:,}." if total > end else "There is more."
    # A record's own text may be piped to a file, which must not get this line too.
    return (Aside if hasattr(page, "text") else str)(f"{line} Next: --offset {end}")


def plain(value: Any) -> Any:
    """Convert what `json.dumps` cannot write by itself: results, times and decimals."""
    if hasattr(value, "__dataclass_fields__"):
        return vars(value)
    return value.isoformat() if hasattr(value, "isoformat") else float(value)


def compact_json(value: Any) -> str:
    """Write a result as JSON for a model, without spaces and without empty fields."""

    def filled(item: Any) -> Any:
        if isinstance(made := plain(item), Mapping):
            return {key: field for key, field in made.items() if field not in (None, [], "")}
        return made

    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=filled)
