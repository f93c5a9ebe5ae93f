"""The sizes past which input is refused before it is parsed."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

from passdown.formats.problems import InvalidError, UsageError, invalid

MIB = 1024 * 1024
MARKDOWN_BYTES = 8 * MIB
JSON_BYTES = 64 * MIB
DEPTH = 64

Items = TypeVar("Items", bound=Sequence[Any])


def size_limit(path: str) -> int:
    return JSON_BYTES if path.lower().endswith((".json", ".jsonl")) else MARKDOWN_BYTES


def check_size(path: str, size: int, limit: int | None = None) -> None:
    limit = limit or size_limit(path)
    if size > limit:
        message = f"it is larger than the limit of {limit // MIB} MiB"
        raise invalid(path, 1, "too-large", message, "Split it into smaller files.")


def check_page(limit: int, offset: int = 0) -> None:
    if limit < 1 or offset < 0:
        message = "the limit must be at least 1, and the offset at least 0"
        raise UsageError(message, "Leave them out for the first page.")


def page(items: Items, limit: int, offset: int) -> tuple[Items, int, int | None]:
    """Give one page of the items, their total, and the offset of the next page if there is one."""
    check_page(limit, offset)
    end = offset + limit
    return cast(Items, items[offset:end]), len(items), end if end < len(items) else None


def check_timeout(seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise UsageError("the timeout must be more than 0 seconds", "Leave it out for no limit.")


def too_deep(path: str, line: int) -> InvalidError:
    message = f"values are nested deeper than the limit of {DEPTH}"
    return invalid(path, line, "too-deep", message, "Flatten the value.")
