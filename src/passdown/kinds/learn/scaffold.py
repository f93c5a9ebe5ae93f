"""`init --preset kitchen`: the global files, empty, wherever they are missing."""

from passdown.formats import json_text, times
from passdown.kinds.learn.kind import KITCHEN, layout_of, use_kitchen_preset
from passdown.store.change import Change

preset = "kitchen"
_AXES = ("sweet", "sour", "bitter", "salty", "umami", "heat")
_RULES = """# Cultural rules

version: 1
timestamp: {time}

Rules are only ever added. Each needs two successful runs or human feedback, and names its source
and date.
"""


def init(change: Change, chosen: str | None) -> list[str]:
    if chosen != preset:
        return []
    store, layout = change.store, layout_of(change.store)
    time = times.stamp(store.now())
    files = {KITCHEN.rules: _RULES.format(time=time)}
    for name, table in KITCHEN.tables.items():
        rows = dict.fromkeys(_AXES, 0) if name == "flavor_trends" else {}
        metadata = {"schema_version": "1.0", "last_global_update": time}
        content = {"metadata": metadata, table.collection: [] if table.key else rows}
        files[table.file] = json_text.dump(content)
    for path, text in files.items():
        if change.read(path) is None and layout.protected_by(path) is None:
            change.put_text(path, text)
    pinned = {}
    if store.settings.get("learn.preset", "kitchen") != "kitchen":
        pinned["learn.preset"] = "kitchen"
    if layout.folder != KITCHEN.folder and store.tree.names(layout.runs):
        pinned["learn.folder"] = layout.folder  # the preset must not hide the runs so far
    use_kitchen_preset(store, pinned.get("learn.folder"))
    if pinned:
        change.put_settings(pinned)
    return []
