"""Recognising a number in a translation: the same digits, with the target language's separators."""

import re

import regex

from webapp.translation.tokens import Kind, Token

PARTS = re.compile(r"([-−+]?)\D*?(\.?[0-9](?:[0-9.,:]*[0-9])?)")
THOUSANDS = r"[ ,.'\u00a0\u202f]?"
ORDINAL_ENDING = r"(?:(?:er|re|[eè]me|e|\.?[ºªoa]|st|nd|rd|th)\b)?"
_SMALL = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_LARGER = "sixteen seventeen eighteen nineteen twenty"
_TENS = "thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: str(value) for value, word in enumerate(f"{_SMALL} {_LARGER}".split(), 2)} | {
    word: f"{value}0" for value, word in enumerate(_TENS.split(), 3)
}
CURRENCY = regex.compile(r"\p{Sc}")


def number_pattern(number: str, language: str) -> re.Pattern[str]:
    parts = PARTS.match(number)
    assert parts
    sign, digits = parts.groups()
    pattern = {"": "", "+": r"\+ ?"}.get(sign, r"[-−–] ?")
    pattern += r"(?:[^\w\s] ?)?" if sign else ""
    groups = re.split(r"([.,:])", digits)
    pattern += _grouped(groups[0]) or "0?"
    for separator, group in zip(groups[1::2], groups[2::2], strict=True):
        if separator == ":":
            pattern += "(?:[:.]| ?[hH] ?)"
        elif len(group) == 3 and (separator == "," or language != "en"):
            pattern += THOUSANDS
        else:
            # "10.30" may be a time of day.
            pattern += "(?:[.,]| ?h ?)" if len(group) == 2 else "[.,]"
        pattern += group
    ending = ORDINAL_ENDING if number.lower().endswith(("st", "nd", "rd", "th")) else ""
    return re.compile(rf"(?<![0-9])(?<![0-9][.,]){pattern}(?![.,]?[0-9]){ending}")


def _grouped(digits: str) -> str:
    """A long whole number may gain separators."""
    return re.sub(r"(?<=.)(?=(?:...)+$)", lambda _: THOUSANDS, digits)


def has_figures_for_words(source: list[Token], target: list[Token]) -> bool:
    """Twelve written as 12 is not what was typed, but is better than no translation."""
    words = {token.start for token in source if token.kind is Kind.WORD}
    return any(token.kind is Kind.NUMBER and token.start in words for token in target)


def keeps_currencies(source: list[Token], rest_of_output: str) -> bool:
    expected = "".join(token.text for token in source if token.kind in (Kind.NUMBER, Kind.WORD))
    signs = CURRENCY.findall(expected)
    return not signs or sorted(signs) == sorted(CURRENCY.findall(rest_of_output))
