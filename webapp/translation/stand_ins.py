"""What a model is shown in place of a protected span."""

import re
from typing import NamedTuple

from webapp.translation.tokens import Kind, Token

COUNTER = re.compile(
    r"%[^a-z]*(?:\(\w+\))?l*[diu]|\W+(?:n|num\w*|\w*count|total)\W+s?|[$€£][\d.,]+[kmb]", re.I
)


class StandIns(NamedTuple):
    names: tuple[str, ...]
    counts: tuple[str, ...] = ()
    """For what stands for a number, so that the words around it take the plural."""


CODES = StandIns(
    tuple(f"X{number}" for number in range(1, 10)), ("71", "83", "94", "67", "58", "46", "39")
)
LETTERS = StandIns(tuple(f"X{letter}" for letter in "YZWQKJHGF"))
STAND_IN_SETS = CODES, LETTERS
"""In the order to try them. The bundled models are trained on the first; any model copies both."""


class Supply:
    """One sentence's stand-ins. None of them occurs in the text that the model is shown."""

    def __init__(self, stand_ins: StandIns, visible: str) -> None:
        visible = visible.upper()
        self._names = (name for name in stand_ins.names if name.upper() not in visible)
        self._counts = (count for count in stand_ins.counts if count not in visible)

    def take(self, token: Token) -> str | None:
        is_count = token.kind is Kind.NUMBER or COUNTER.fullmatch(token.text[:60])
        return (next(self._counts, None) if is_count else None) or next(self._names, None)
