"""The operator surface: briefs, plans, notes and reports, in Striatum's v1 formats."""

from passdown.kinds.handoff.kind import ARTIFACTS, PAGE
from passdown.store.operations.features import Feature

FEATURE = Feature(*ARTIFACTS, PAGE, order=10, markers=["docs/operator", "striatum.toml"])
