"""The bundled features, one folder each. They register through entry points, as any other does."""
