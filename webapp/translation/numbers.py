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
# Without its ending, such a time would be read as twelve hours earlier or later.
AMBIGUOUS_TIME = re.compile(r"p\.?m|^12(?:[:.]\d\d)?\s?a\.?m", re.IGNORECASE)
HALF_DAY = r"(?=\D{0,20}?(?i:%s))"
MORNING = HALF_DAY % r"a\.? ?m\b|matin|nuit|madrugada|noche"
AFTERNOON = HALF_DAY % r"p\.? ?m\b|soir|midi|tarde|noche"
TIME_ENDING = re.compile(r"[ap]\.?m\.?$", re.IGNORECASE)
HOURS_OR_AGE = re.compile(r" ?(?:h|heures?|horas?|ans|años)\b")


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
            pattern += "(?: ?: ?|[.]| ?[hH] ?)"
        elif len(group) == 3 and (separator == "," or language != "en"):
            pattern += THOUSANDS
        else:
            # "10.30" may be a time of day.
            pattern += "(?:[.,]| ?h ?)" if len(group) == 2 else "[.,]"
        pattern += group
    ending = ORDINAL_ENDING if number.lower().endswith(("st", "nd", "rd", "th")) else ""
    if AMBIGUOUS_TIME.search(number):
        ending = AFTERNOON if "p" in number.lower() else MORNING
    pattern = rf"(?<![0-9])(?<![0-9][.,]){pattern}(?![.,]?[0-9]){ending}"
    if currency := CURRENCY.search(number):
        # Whichever side it is written on, a price's sign belongs inside the price's tags.
        symbol = re.escape(currency[0])
        pattern = rf"{symbol}{pattern}|{pattern}(?: ?{symbol}(?![0-9]))?"
    return re.compile(pattern)


def _grouped(digits: str) -> str:
    """A long whole number may gain separators."""
    return re.sub(r"(?<=.)(?=(?:...)+$)", lambda _: THOUSANDS, digits)


def end_of_hidden(token: Token, output: str, end: int) -> int:
    """A hidden "5pm" is whole, so it also replaces the "heures" or "ans" of its stand-in."""
    is_time = token.kind is Kind.NUMBER and TIME_ENDING.search(token.original)
    found = HOURS_OR_AGE.match(output, end) if is_time else None
    return found.end() if found else end


def has_figures_for_words(source: list[Token], target: list[Token]) -> bool:
    """Twelve written as 12 is not what was typed, but is better than no translation."""
    words = {token.start for token in source if token.kind is Kind.WORD}
    return any(token.kind is Kind.NUMBER and token.start in words for token in target)


def keeps_currencies(prompt: list[Token], rest_of_output: str) -> bool:
    """A sign may be written for "dollars", but not beside a hidden price, which has its own."""
    numbers = [token for token in prompt if token.kind is Kind.NUMBER]
    if not any(CURRENCY.search(token.original) for token in numbers):
        return True
    shown = CURRENCY.findall("".join(token.text for token in numbers))
    return sorted(shown) == sorted(CURRENCY.findall(rest_of_output))
