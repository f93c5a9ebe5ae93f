"""The frameworks' lists. Most projects have neither, and so no entry in the navigation."""

import json
from typing import ClassVar

from passdown.kinds.frameworks.kind import FILE, ITEM
from passdown.services.pages.declare import List, Pages, Section
from passdown.services.pages.snapshot import LONGEST_TEXT, Item


class StoredItem(Item):
    @property
    def verbatim(self) -> str:
        record = self.record
        if record.kind == ITEM.name:
            return json.dumps(record.data["value"], indent=2, ensure_ascii=False)[:LONGEST_TEXT]
        return "" if record.path.lower().endswith(".md") else record.text[:LONGEST_TEXT]


class FrameworkPages(Pages):
    sections = (
        Section(
            60,
            "Frameworks",
            "What agents stored through Anthropic's memory tool and LangGraph.",
            {"tool_files": "Files", "graph_items": "Items"},
            always=False,
        ),
    )
    lists = (
        List("tool_files", "Files", [FILE.name], {}, "No model has saved a file."),
        List("graph_items", "Items", [ITEM.name], {}, "No graph has put an item."),
    )
    items: ClassVar = {FILE.name: StoredItem, ITEM.name: StoredItem}


PAGES = FrameworkPages
