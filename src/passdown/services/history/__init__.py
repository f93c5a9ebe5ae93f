"""List, review and undo writes."""
