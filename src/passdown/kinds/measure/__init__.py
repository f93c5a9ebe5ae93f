"""Measurements: a ledger in Fig's operator memory format, in which no number is invented."""

from passdown.kinds.measure.kind import LEDGER

KINDS = (LEDGER,)
