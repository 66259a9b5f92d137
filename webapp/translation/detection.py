"""Which language a text is in, by CLD2, whose tables take 2 MB of memory.

Refusing English is far worse than accepting a line of something else, so every doubt goes to English.
"""

from typing import NamedTuple

import pycld2
import regex

SAMPLE_CHARACTERS = 20_000
# In UTF-8, so that a script which says more with each letter needs fewer of them.
PLAIN_LETTER_BYTES = 20
PLAIN_PERCENT = 85
# CLD2 has these codes from before they were changed.
RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}
# What CLD2 refuses to read, then addresses, paths and code.
NOT_PROSE = regex.compile(r"[\p{Cc}\p{Cn}\p{Cs}]|(?<!\S)(?=\S*?(://|[@_=\\]))\S+|`[^`]*`")
NOT_LETTERS = regex.compile(r"\P{L}+")
CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}\w*")


class Detected(NamedTuple):
    language: str
    percent: int
    """How much of the text is in it."""


def detect_language(text: str, *, html: bool = False) -> Detected | None:
    """The language that the text is plainly in. None if it is short, unclear or mixed."""
    sample = NOT_PROSE.sub(" ", text[:SAMPLE_CHARACTERS])
    if len(NOT_LETTERS.sub("", sample).encode()) < PLAIN_LETTER_BYTES:
        return None
    found = best_guess(sample)
    if found is None or found.language == "en":
        return found
    # A few names make English look foreign, so the other words must agree.
    without_names = best_guess(CAPITALISED.sub(" ", sample), however_short=True)
    return found if without_names and without_names.language != "en" else None


def best_guess(text: str, *, however_short: bool = False) -> Detected | None:
    reliable, _, guesses = pycld2.detect(
        text, isPlainText=True, hintLanguage="en", bestEffort=however_short
    )
    _, code, percent, _ = guesses[0]
    if not reliable or percent < PLAIN_PERCENT or code == "un" or code.startswith("xx"):
        return None
    return Detected(RENAMED.get(code, code), percent)
