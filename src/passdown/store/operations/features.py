"""Find the installed features through their entry points, and keep a broken one from the rest."""

import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from passdown.formats import problems
from passdown.formats.problems import PassdownError, invalid
from passdown.store import roles
from passdown.store.answers import Part
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind
from passdown.store.store import Store

GROUP = "passdown.kinds"
_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
# A failure in one of these is an error in the file at hand. In any other hook it is a warning.
_ABOUT_A_FILE = ("records", "check", "merge")
_LISTS: dict[str, type] = {"places": Place, "records": Record, "labels": str, "prime": Part}


class Feature:
    """A package's manifest, which it names `FEATURE`. Every command loads it, so keep it light.

    Its operations are in the package's `api` module, and its pages in `pages`. The tools of an
    `optional` feature are offered only where it is in use. Where two features' places hold one
    file, the lower `order` owns it. Outside git, a path among its `markers` shows the root.
    """

    def __init__(
        self, *kinds: Kind, optional: bool = False, order: int = 100, markers: Sequence[str] = ()
    ) -> None:
        self.kinds, self.optional, self.order, self.markers = kinds, optional, order, markers


class Installed(NamedTuple):
    """A feature, under the name and the package that its entry point gives."""

    name: str
    package: str
    manifest: Feature

    @property
    def is_bundled(self) -> bool:
        return self.package.startswith(GROUP + ".")

    @property
    def folder(self) -> str:
        return os.path.dirname(sys.modules[self.package].__file__ or "")

    def module(self, role: str) -> ModuleType | None:
        """Import the package's module with this role, such as `api`, if it has one."""
        return roles.module_in(self.package, role)

    def broken(self, fault: Exception) -> str:
        cause = f"{type(fault).__name__}: {fault}"
        return f"The kind {self.name} is broken ({cause}). Mend or uninstall {self.package}."


@cache
def installed() -> tuple[Sequence[Installed], Sequence[str]]:
    """The features that loaded, in order, and a warning for each that did not."""
    found: list[Installed] = []
    warnings = []
    for name, package in _registered():
        feature = Installed(name, package, Feature())
        try:
            feature = feature._replace(manifest=import_module(package).FEATURE)
            taken = {kind.name for other in found for kind in other.manifest.kinds}
            for kind in feature.manifest.kinds:
                if kind.name in taken:
                    raise ValueError(f"another package has the kind {kind.name}")
                if not feature.is_bundled:
                    _guard(kind, feature)
            found.append(feature)
        except Exception as fault:
            warnings.append(feature.broken(fault))
    return sorted(found, key=lambda feature: (feature.manifest.order, feature.name)), warnings


def unexpected(bug: Exception, how_to_see: str) -> PassdownError:
    """The error for a bug. It blames another package if that one's code was running."""
    from traceback import walk_tb

    running = {frame.f_globals.get("__package__") for frame, _ in walk_tb(bug.__traceback__)}
    loaded = installed()[0] if installed.cache_info().currsize else ()  # loading may be the bug
    others = (feature.package for feature in loaded if not feature.is_bundled)
    makers = next((p for p in others if any(f"{r}.".startswith(f"{p}.") for r in running)), "")
    hint = f"This is a bug in {makers or 'Passdown'}. {how_to_see}"
    return PassdownError(f"unexpected {type(bug).__name__}: {bug}", hint)


def _registered() -> list[tuple[str, str]]:
    """Each entry point's name and package, ours first. One whose folder was deleted is left out."""
    folders = sorted(name for name in os.listdir(f"{_PACKAGE}/kinds") if name.isalpha())
    present = [name for name in folders if os.path.isfile(f"{_PACKAGE}/kinds/{name}/__init__.py")]
    ours = [(name, f"{GROUP}.{name}") for name in present]
    points = _entry_points()
    # A source tree that was never installed has no entry points, and works all the same.
    return ([point for point in ours if point in points] or ours) + [
        point for point in points if not point[1].startswith(GROUP + ".")
    ]


def _entry_points() -> list[tuple[str, str]]:
    """Read the entry points, from a cache: `importlib.metadata` costs more than a `prime`."""
    # Python puts the script's or the current folder first, and a repository's files are no package.
    own = set(() if sys.flags.safe_path else sys.path[:1])
    with suppress(OSError):
        own.add(os.getcwd())
    own.discard(os.path.dirname(_PACKAGE))
    folders = [path for path in sys.path if os.path.isabs(path) and path not in own]
    stamp = ascii([(path, os.stat(path).st_mtime_ns) for path in folders if os.path.isdir(path)])
    for file in _cache_files(folders):
        with suppress(OSError, ValueError), open(file, encoding="utf-8") as stream:
            known, *rows, end = stream.read().split("\n")
            if (known, end) == (stamp, "end"):
                return [(name, package) for name, package in (row.split("=") for row in rows)]
    from importlib.metadata import distributions

    every = (point for found in distributions(path=folders) for point in found.entry_points)
    points = sorted({(point.name, point.module) for point in every if point.group == GROUP})
    for file in _cache_files(folders):
        with suppress(OSError):
            os.makedirs(os.path.dirname(file), exist_ok=True)
            with open(file, "w", encoding="utf-8") as stream:
                stream.write("\n".join([stamp, *map("=".join, points), "end"]))
            break
    return points


def _cache_files(folders: list[str]) -> Iterator[str]:
    """Beside the bytecode, or in the user's cache where the installation cannot be written."""
    # A file for each search path, or agents with different ones would overwrite each other's.
    name = f"entry-points-{zlib.crc32(ascii(folders).encode()):08x}.txt"
    yield os.path.join(os.path.dirname(__file__), "__pycache__", name)
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    yield os.path.join(caches, "passdown", name)


def _guard(kind: Kind, feature: Installed) -> None:
    """Make a bug in another package's hooks a named problem, which hides no other memory."""

    def guarded(name: str, hook: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            try:
                result = hook(*arguments)
                result = list(result) if isinstance(result, Iterator) else result
                item = problems.Problem if name.startswith("check") else _LISTS.get(name)
                is_list = isinstance(result, Iterable)
                if item and not (is_list and all(isinstance(each, item) for each in result)):
                    raise TypeError(f"`{name}` must give a list of {item.__name__}")
                return result
            except PassdownError:
                raise
            except Exception as bug:
                if name in _ABOUT_A_FILE:
                    path = next(each.path for each in arguments if hasattr(each, "data"))
                    hint = f"Report it to the makers of {feature.package}."
                    raise invalid(path, 1, "broken-kind", feature.broken(bug), hint) from bug
                for store in (getattr(each, "store", each) for each in arguments):
                    if isinstance(store, Store) and feature.broken(bug) not in store.notices:
                        store.notices.append(feature.broken(bug))
                return getattr(Kind, name)(kind, *arguments)

        return call

    for name in dir(Kind):
        if name[0] != "_" and callable(getattr(Kind, name)):
            setattr(kind, name, guarded(name, getattr(kind, name)))
