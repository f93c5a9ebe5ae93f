"""Take in other tools' memory: a reader for each format yields items, and one writer saves them."""
