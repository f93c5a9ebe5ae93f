"""The jobs that span kinds, one folder each. `api.py` declares their operations."""
