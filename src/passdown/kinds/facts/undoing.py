"""What an undo must know about facts."""

from passdown.kinds.facts.approval import screen_undo as screen_undo
from passdown.kinds.facts.reading import KIND

USUAL_VALUES = {KIND: ("draft", "stable", "deprecated")}
