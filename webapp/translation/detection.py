"""Which language a text is in, by CLD2, whose tables take 2 MB of memory."""

from typing import NamedTuple

import pycld2
import regex

SAMPLE_CHARACTERS = 20_000
PLAIN_LETTERS = 20
PLAIN_PERCENT = 85
# CLD2 has these codes from before they were changed.
RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}
UNREADABLE = regex.compile(r"[\p{Cc}\p{Cn}\p{Cs}]")
LETTER = regex.compile(r"\p{L}")


class Detected(NamedTuple):
    language: str
    percent: int
    """How much of the text is in it."""


def detect_language(text: str, *, html: bool = False) -> Detected | None:
    """The language that the text is plainly in. None if it is short, unclear or mixed."""
    sample = UNREADABLE.sub(" ", text[:SAMPLE_CHARACTERS])
    reliable, _, guesses = pycld2.detect(sample, isPlainText=not html)
    _, code, percent, _ = guesses[0]
    if not reliable or percent < PLAIN_PERCENT or len(LETTER.findall(sample)) < PLAIN_LETTERS:
        return None
    return Detected(RENAMED.get(code, code), percent)
