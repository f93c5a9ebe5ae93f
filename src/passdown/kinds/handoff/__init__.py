"""The operator surface: briefs, plans, notes and reports, in Striatum's v1 formats."""

from passdown.kinds.handoff.kind import KINDS
from passdown.store.operations.features import Feature

FEATURE = Feature(*KINDS, order=10, markers=["docs/operator", "striatum.toml"])
