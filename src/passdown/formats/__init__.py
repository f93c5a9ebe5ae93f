"""Pure, position-keeping reads and edits of text formats. Parsers load on first use."""
