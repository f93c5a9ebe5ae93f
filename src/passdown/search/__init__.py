"""From a text to the records that answer it: terms, ranking and embeddings."""
