"""What other frameworks' agents store: the memory tool's files and LangGraph's items."""

from passdown.kinds.frameworks.kind import FILE, ITEM
from passdown.store.operations.features import Feature

FEATURE = Feature(FILE, ITEM, optional=True, order=25)
