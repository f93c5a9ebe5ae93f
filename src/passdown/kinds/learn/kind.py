"""Where learning keeps its files, which tables there are, and its four kinds of file.

This loads in every command, so the work lives in other modules.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from passdown.formats.problems import NotFoundError
from passdown.store.answers import Part, PrimeRequest
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree.settings import Settings
from passdown.worktree.tree import is_within, join

if TYPE_CHECKING:
    from passdown.formats.problems import Problem

FACTS = "facts"
MACRO_BIAS, RECIPE_MACROS = "macro_bias", "recipe_macros"
LOG_NAME = "memory_log.md"
KITCHEN_FOLDER = "living_kitchen/global_memory"
TIMESTAMP = "metadata.last_global_update"
STATE, TABLE_KEY, FACT_STEPS = "learning", "learning_table", "learning_facts"  # in Record.keys
_PRIMED_RUNS = 20


class Table(NamedTuple):
    """The declaration of a score table. The facts table has no file, only its runs."""

    name: str
    file: str = ""
    collection: str = ""
    key: tuple[str, ...] = ()
    field: str = ""
    range: tuple[float, ...] = (0, 1)
    step: tuple[float, ...] = ()
    relative: bool = False
    needs_origin: bool = False
    timestamp: str = ""


class Layout(NamedTuple):
    """The settings under [learn], over those of the preset."""

    folder: str
    tables: dict[str, Table]
    logs: str = ""
    rules: str = ""
    manifest: str = ""
    protected: Sequence[str] = []
    noted_origins: Sequence[str] = []
    expect_elevation: bool = False

    @property
    def runs(self) -> str:
        return join(self.folder, "runs")

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(table.file for table in self.tables.values() if table.file))

    def tables_in(self, path: str) -> list[Table]:
        return [table for table in self.tables.values() if table.file == path]

    def protected_by(self, path: str) -> str | None:
        """Find the protected path that holds this one, ignoring case as some file systems do."""
        return next((p for p in self.protected if is_within(path.casefold(), p.casefold())), None)


def _global(name: str, file: str, collection: str, **rest: Any) -> Table:
    path = f"{KITCHEN_FOLDER}/global_{file}.json"
    return Table(name, path, collection, timestamp=TIMESTAMP, **rest)


_SWAP = ("ingredient", "diet", "substitute")
_AMOUNTS: dict[str, Any] = {"range": (0, float("inf")), "relative": True, "needs_origin": True}
_KITCHEN_TABLES = (
    _global("ingredients", "ingredient_confidence", "ingredients", field="baseline_confidence"),
    _global("substitutions", "substitution_map", "substitutions", key=_SWAP, field="confidence"),
    _global("methods", "method_success_rates", "methods", key=("name",), field="success_rate"),
    _global("flavor_trends", "flavor_trends", "trending_axes", range=(-1, 1)),
    _global(MACRO_BIAS, "macro_bias", "bias_factors", field="*", **_AMOUNTS),
)
KITCHEN = Layout(
    folder=".livingkitchen/_learning",  # no dish's folder can start with an underscore
    tables={table.name: table for table in _KITCHEN_TABLES},
    logs=".livingkitchen",
    rules=f"{KITCHEN_FOLDER}/global_cultural_rules.md",
    manifest="recipes/{subject}/version_manifest.json",
    protected=["recipes"],
    noted_origins=[RECIPE_MACROS],
    expect_elevation=True,
)


def layout_of(store: Store) -> Layout:
    return store.once(_read)


def use_kitchen_preset(store: Store, folder: str | None) -> None:
    """Take the preset before its folder is on disk, so that the rest of `init` sees its files."""
    layout = _read(store, "kitchen")
    store.once(_read, instead=layout._replace(folder=folder or layout.folder))
    vars(store).pop("places", None)


def _read(store: Store, name: str = "") -> Layout:
    settings = store.settings
    found = "kitchen" if store.tree.exists(KITCHEN_FOLDER) else "none"
    name = name or settings.get("learn.preset", found)
    if name not in ("kitchen", "none"):
        raise settings.invalid("learn.preset", 'must be "kitchen" or "none"')
    preset = KITCHEN if name == "kitchen" else Layout(join(settings.root, "learning"), {})
    folder = settings.path("learn.folder", preset.folder)
    tables = {FACTS: Table(FACTS)} | preset.tables
    for table, given in settings.get("learn.tables", dict[str, Any]()).items():
        tables[table] = _declared(settings, tables.get(table, Table(table)), given)
    protected = [*preset.protected, *settings.get("learn.protected", list[str]())]
    return Layout(
        folder=folder,
        tables=tables,
        logs=settings.path("learn.logs", preset.logs or join(folder, "logs")),
        rules=settings.path("learn.rules", preset.rules),
        manifest=settings.get("learn.manifest", preset.manifest),
        protected=[_protected(store, path) for path in protected],
        noted_origins=settings.get("learn.noted_origins", preset.noted_origins),
        expect_elevation=settings.get("learn.expect_elevation", preset.expect_elevation),
    )


def _protected(store: Store, path: str) -> str:
    """Resolve a protected path. One outside the repository stays as it is typed."""
    try:
        return store.tree.resolve(path)
    except NotFoundError:
        return path.strip("/")


def _declared(settings: Settings, table: Table, given: Any) -> Table:
    """Give the table with what the settings say of it."""
    prefix = f"learn.tables.{table.name}"
    if not isinstance(given, dict):
        raise settings.invalid(prefix, "must be a table")
    for key in (key for key in given if key in Table._fields[1:]):
        value: Any = [given[key]] if key == "key" and isinstance(given[key], str) else given[key]
        if table.name == FACTS and key not in ("step", "needs_origin"):
            raise settings.invalid(f"{prefix}.{key}", "cannot be set: this table is built in")
        if complaint := _setting_fault(key, value):
            raise settings.invalid(f"{prefix}.{key}", complaint)
        value = settings.confine(f"{prefix}.file", value) if key == "file" else value
        value = tuple(value) if isinstance(value, list) else value
        table = table._replace(**{key: value})
    if table.name != FACTS and not table.file:
        raise settings.invalid(prefix, "needs a `file`")
    if table.key and table.field in ("", "*"):
        raise settings.invalid(prefix, "has a `key`, so it needs the name of a `field`")
    return table


def _setting_fault(key: str, value: Any) -> str:
    if key in ("range", "step"):
        pair = isinstance(value, list) and len(value) == 2
        if not (pair and all(type(n) in (int, float) for n in value) and value[0] <= value[1]):
            return "must be two numbers, the smaller first"
        fits = key == "range" or (value[0] > 0 and value[1] < float("inf"))
        return "" if fits else "must be two finite numbers above 0"
    if key == "key":
        names = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return "" if names else "must be text or a list of text"
    wanted = type(Table._field_defaults[key])
    if type(value) is wanted:
        return ""
    return "must be text" if wanted is str else "must be true or false"


def _place_of(path: str) -> Place:
    folder, _, name = path.rpartition("/")
    return Place(folder, name)


class _LearningKind(Kind):
    editable = False

    def check_together(self, records: Sequence[Record], store: Store) -> "Iterable[Problem]":
        """Spare a project with no table of its own the loading of checks.py."""
        declared = store.settings.get("learn.tables", dict[str, Any]())
        return super().check_together(records, store) if declared or layout_of(store).files else ()


class RunKind(_LearningKind):
    name = "learning_run"
    listed_by = "passdown learn runs"
    settings = tuple(f"learn.{key}" for key in ("preset", *Layout._fields))

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout_of(store).runs, "*.json")]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status.replace("_", " ")]

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        index, more = store.index, "passdown learn runs --status queued"
        queued = [run.data["line"] for run in index.with_key(STATE, "queued", _PRIMED_RUNS)]
        beyond = index.count_with_key(STATE, "queued") - len(queued)
        title = "Queued learning runs (`passdown learn apply ID --gate REPORT`)"
        yield Part("queued_runs", title, queued, 32, more, 300, beyond)
        actions = [line for run in index.with_key(STATE, "pending") for line in run.data["lines"]]
        yield Part("pending_actions", "Pending actions", actions, 34, "passdown learn actions", 300)


class TableKind(_LearningKind):
    name = "score_table"
    derived = True

    def places(self, store: Store) -> Iterable[Place]:
        return map(_place_of, layout_of(store).files)


class RulesKind(_LearningKind):
    name = "cultural_rule"

    def places(self, store: Store) -> Iterable[Place]:
        path = layout_of(store).rules
        return [_place_of(path)] if path else []


class LogKind(_LearningKind):
    name = "memory_log"
    derived = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout_of(store).logs, f"*{LOG_NAME}", deep=True)]


RUN, TABLE, RULES, LOG = RunKind(), TableKind(), RulesKind(), LogKind()
