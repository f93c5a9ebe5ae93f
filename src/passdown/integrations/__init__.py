"""Other frameworks' storage interfaces over a Memory. Each module needs the extra of its name."""
