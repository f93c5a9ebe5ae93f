"""Learning: scores that move only within bounds, after a gate, and can be rolled back."""

from passdown.kinds.learn.kind import KITCHEN_FOLDER, LOG, RULES, RUN, TABLE
from passdown.store.operations.features import Feature

FEATURE = Feature(RUN, TABLE, RULES, LOG, optional=True, order=20, markers=[KITCHEN_FOLDER])
