"""Emphasis and links in plain text, which move with their words as HTML's tags do."""

from collections.abc import Iterator
from typing import Literal

import regex

from webapp.translation.verbatim import UNBREAKABLE

DEEPEST = 4

_TARGET = r"\((?:[^()\s]++|\([^()\s]*+\))*+(?: \"[^\"]{0,200}+\")?\)|\[[^\[\]]*+\]"
PAIR = regex.compile(
    "|".join(
        [
            rf"!?\[(?!X\d+X\]|\d+\]\[)(?P<inside>(?:[^\[\]]++|\[[^\[\]]*+\])++)\](?:{_TARGET})",
            r"(?<![\w*\\])(?P<stars>\*{1,3}+)(?=[^\s|])"
            r"(?P<inside>(?:[^*]++|(?<= )\*++[^*]++\*++){1,9}?)"
            r"(?<=\S)(?P=stars)(?![\w*])",
            r"(?<![\w\\])(?!__[a-z]+__)(?P<bars>_{1,2}+)(?=\S)"
            r"(?P<inside>[^_]++)(?<=\S)(?P=bars)(?!\w)",
            r"~~(?=\S)(?P<inside>[^~]++)(?<=\S)~~",
            r"<(?P<name>(?!code|kbd)\w{1,20})(?: [^<>]*+)?>(?P<inside>[^<>]++)</(?P=name)>",
            UNBREAKABLE.pattern + "(*SKIP)(*FAIL)",
        ]
    )
)
COULD_BE_MARKED = regex.compile(r"[*_~\[<]")


def find_marks(
    text: str, offset: int = 0, depth: int = 0
) -> Iterator[tuple[int, int, Literal["open", "close"]]]:
    if depth == DEEPEST or not COULD_BE_MARKED.search(text):
        return
    for pair in PAIR.finditer(text):
        start, end = pair.span("inside")
        yield offset + pair.start(), offset + start, "open"
        yield from find_marks(pair["inside"], offset + start, depth + 1)
        yield offset + end, offset + pair.end(), "close"
