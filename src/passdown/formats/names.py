"""File names that are valid on every system, and help with names that are nearly right."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable

_LONGEST = 60
# Windows devices, and the names that memory folders keep for their own pages.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|readme|index|log")


def short_hash(text: str, length: int = 6) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:length]


def blob_id(data: bytes) -> str:
    """Return the name that git gives these bytes."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def random_suffix(length: int = 6) -> str:
    return os.urandom(length).hex()[:length]


def words(text: str, width: int = _LONGEST) -> str:
    """Join the text's ASCII words with hyphens. Different texts may give the same result."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    joined = "-".join(re.findall(r"[a-z0-9]+", plain.replace("'", "")))
    if len(joined) <= width:
        return joined
    return joined[: width + 1].rpartition("-")[0] or joined[:width]


def slug(text: str) -> str:
    """Make a safe file name. Where more than case and spacing is lost, a hash keeps it apart."""
    simple = "-".join(text.lower().split())
    safe = re.fullmatch(r"[a-z0-9]+(?:[._-]{1,2}[a-z0-9]+)*", simple[: 2 * _LONGEST])
    if safe and len(simple) <= _LONGEST + 20 and not _RESERVED.fullmatch(simple):
        return simple
    return f"{words(text) or 'x'}-{short_hash(unicodedata.normalize('NFC', simple))}"


def did_you_mean(wanted: str, names: Iterable[str], limit: int = 1, quote: str = "`") -> str:
    """Suggest the nearest names in a sentence with a space after it, or return nothing."""
    alike = " or ".join(quote + name + quote for name in nearest(wanted, names, limit))
    return f"Did you mean {alike}? " if alike else ""


def nearest(wanted: str, names: Iterable[str], limit: int = 3) -> list[str]:
    import difflib

    known = list(dict.fromkeys(names))
    containing = [name for name in known if wanted.lower() in name.lower()]
    # People leave out an id's prefix, such as `plan_`.
    spellings = {name.partition("_")[2]: name for name in known} | {name: name for name in known}
    alike = [spellings[s] for s in difflib.get_close_matches(wanted[:200], spellings, limit)]
    return list(dict.fromkeys([*containing[:limit], *alike]))[:limit]
