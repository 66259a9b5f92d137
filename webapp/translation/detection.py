"""Which language a text is in, by CLD2, whose tables take 2 MB of memory.

Refusing English is far worse than accepting a line of something else, so doubts go to English.
"""

from typing import NamedTuple

import pycld2
import regex

from webapp.translation.html_parts import TooDeepError, html_parts
from webapp.translation.html_passages import html_passages

SAMPLE_CHARACTERS = 20_000
SAMPLE_DEPTH = 200
# A letter of another script than Latin counts twice.
PLAIN_LETTERS = 20
PLAIN_PERCENT = 85
# CLD2 has these codes from before they were changed.
RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}
# Unknown; Scots, which short English passes for; Latin, which is filler or a species' name.
NOT_EVIDENCE = {"un", "sco", "la"}
# What CLD2 refuses to read, then addresses, paths and code.
NOT_PROSE = regex.compile(r"[\p{Cc}\p{Cn}\p{Cs}]|(?<!\S)(?=\S*?(://|[@_=\\]))\S+|`[^`]*`")
NOT_LETTERS = regex.compile(r"\P{L}+")
LATIN = regex.compile(r"\p{Latin}+")
CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}\w*")


class Detected(NamedTuple):
    language: str
    percent: int
    """How much of the text is in it."""


def detect_language(text: str, *, html: bool = False) -> Detected | None:
    """The language that the text is plainly in. None if it is short, unclear or mixed."""
    sample = text[:SAMPLE_CHARACTERS]
    sample = NOT_PROSE.sub(" ", translatable_text(sample) if html else sample)
    letters = NOT_LETTERS.sub("", sample)
    not_latin = LATIN.sub("", letters)
    if len(letters) + len(not_latin) < PLAIN_LETTERS:
        return None
    if not_latin == letters:
        return best_guess(sample, however_short=True)
    found = best_guess(sample)
    if found is None or found.language == "en":
        return found
    # A few names make English look foreign, so the other words must agree.
    without_names = best_guess(CAPITALISED.sub(" ", sample), however_short=True)
    return found if without_names and without_names.language != "en" else None


def translatable_text(html: str) -> str:
    try:
        passages = html_passages(html, html_parts(html, SAMPLE_DEPTH))
    except TooDeepError:
        return ""
    return "\n".join(passage.text for passage in passages)


def best_guess(text: str, *, however_short: bool = False) -> Detected | None:
    reliable, _, guesses = pycld2.detect(
        text, isPlainText=True, hintLanguage="en", bestEffort=however_short
    )
    _, code, percent, _ = guesses[0]
    if not reliable or percent < PLAIN_PERCENT or code in NOT_EVIDENCE or code.startswith("xx"):
        return None
    return Detected(RENAMED.get(code, code), percent)
