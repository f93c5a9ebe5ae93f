"""The frameworks' lists. Most projects have neither, and so no entry in the navigation."""

from passdown.kinds.frameworks.kind import FILE, ITEM
from passdown.pages.declare import List, Pages, Section


class FrameworkPages(Pages):
    sections = (
        Section(
            25,
            "Frameworks",
            "What agents stored through Anthropic's memory tool and LangGraph.",
            {"tool_files": "Files", "graph_items": "Items"},
            always=False,
        ),
    )
    lists = (
        List("tool_files", "Memory tool's files", [FILE.name], {}, "No model has saved a file."),
        List("graph_items", "LangGraph's items", [ITEM.name], {}, "No graph has put an item."),
    )


PAGES = FrameworkPages
