"""Measurements: a ledger in Fig's operator memory format, in which no number is invented."""

from passdown.kinds.measure.kind import FIG_PATHS, LEDGER
from passdown.store.operations.features import Feature

FEATURE = Feature(LEDGER, optional=True, order=40, markers=FIG_PATHS)
