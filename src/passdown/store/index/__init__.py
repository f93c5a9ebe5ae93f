"""The scan of the memory's files, and the SQLite cache of the records in them."""
