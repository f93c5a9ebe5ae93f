"""Start a ledger for a site."""

import re
from urllib.parse import urlsplit

from passdown.formats.problems import ConflictError, UsageError
from passdown.kinds.measure import kind
from passdown.kinds.measure.ledger import Ledger
from passdown.kinds.measure.rows import UNAVAILABLE, Row, present
from passdown.store.change import Change
from passdown.worktree import settings

preset = "fig"
_DEFAULT_MARKET = {"country": "US", "language": "en"}
_NO_VITALS = {
    "fig": {"queries": [], "ai_visibility": []},
    "gsc": {"status": UNAVAILABLE},
    "inspection": {"pages": []},
}


def init(change: Change, chosen: str | None) -> list[str]:
    """Reserve the Fig ledger's path, and say that it needs a site before it can exist."""
    if chosen == preset and not (ledger := Ledger(change.store)).is_fig:
        if not change.read(ledger.path) and not kind.configured(change.store):
            change.put_settings({kind.PATH_KEY: kind.FIG_PATHS[0]})
        change.notices.append(kind.LACKS_SITE)
    return []


def _address(site: str) -> Row:
    try:
        parts = urlsplit(site.strip() if "://" in site else f"https://{site.strip()}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        host = ""
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", host) or parts.scheme not in ("http", "https"):
        raise UsageError(f"{site!r} is not a host name", "Write it as --site example.com.")
    origin = f"{parts.scheme}://{host}" + (f":{port}" if port else "")
    return {"host": host, "canonical_origin": origin}


def _market(country: str | None, language: str | None) -> Row:
    if country is not None and not re.fullmatch(r"[A-Za-z]{2}", country):
        raise UsageError(f"{country!r} is not a country code", "Write it as --country US.")
    if language is not None and not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", language):
        raise UsageError(f"{language!r} is not a language code", "Write it as --language en.")
    primary, dash, region = (language or "").partition("-")
    return present(country=(country or "").upper(), language=primary.lower() + dash + region)


def start(change: Change, site: str, country: str | None, language: str | None) -> Ledger:
    """Create the ledger, or give a site to one that has none. Harmless if repeated."""
    store, address, market = change.store, _address(site), _market(country, language)
    ledger = Ledger(store, change)
    path = ledger.path
    if ledger.is_fig:
        host, stored = ledger.data["site"]["host"], ledger.data["site"]["market"]
        if host.lower() != address["host"] or stored | market != stored:
            raise ConflictError(
                f"{path} is for {host} in {stored['country']}/{stored['language']}",
                f"Figures of two sites or markets do not compare. Set `{kind.PATH_KEY}` in "
                f"{settings.FILE} to start another ledger.",
            )
        return ledger
    if not kind.configured(store) and path not in kind.FIG_PATHS:
        ledger.path = kind.FIG_PATHS[0]
    head = {"version": 0, "updated_at": "", "site": address | {"market": _DEFAULT_MARKET | market}}
    ledger.data = head | ledger.data | {"vitals": _NO_VITALS | ledger.data["vitals"]}
    ledger.save(change)
    if ledger.path != path and change.read(path):
        change.delete(path)
        change.notices.append(f"Moved {path} to {ledger.path}, with all its rows.")
    return ledger
