"""The bundled kinds of memory. Each is one folder and one line here; none imports another."""

from passdown.kinds import handoff
from passdown.store.kind import Kind

BUNDLED: tuple[Kind, ...] = (*handoff.KINDS,)
