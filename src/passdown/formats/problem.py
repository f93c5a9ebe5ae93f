"""A problem as a value. Import it from `problems.py`, which loads this only when one is made."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, order=True)
class Problem:
    """Something wrong at one line of one file."""

    path: str
    line: int
    severity: Literal["error", "warning"]
    code: str
    message: str
    hint: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity} {self.code}: {self.message}"
