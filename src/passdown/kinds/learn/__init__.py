"""Learning: scores that move only within bounds, after a gate, and can be rolled back."""

from passdown.kinds.learn.kinds import LOG, RULES, RUN, TABLE

KINDS = (RUN, TABLE, RULES, LOG)
