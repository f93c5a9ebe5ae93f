"""Take in other tools' memory: a reader for each format yields items, and one writer saves them."""

from passdown.importers.detection import mentions
from passdown.importers.writer import Imported, import_source

__all__ = ["Imported", "import_source", "mentions"]
