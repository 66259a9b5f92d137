"""A passage as words, numbers, punctuation and spans to protect."""

import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

import regex

from webapp.translation import verbatim
from webapp.translation.passage import OBJECT, ORDERED_OBJECT


class Kind(IntEnum):
    WORD = auto()
    SPACE = auto()
    MARK = auto()
    BREAK = auto()
    """What stands between the cells of a row. No sentence crosses it."""
    NUMBER = auto()
    TERM = auto()
    """From the glossary."""
    LITERAL = auto()
    """Must come back as it is, but is worth showing to the model."""
    VERBATIM = auto()
    """Hidden from the model behind a stand-in."""
    ORDERED = auto()
    """Verbatim, and identified by its place, like `%s`."""
    ASIDE = auto()
    """Verbatim, with no part in the grammar, like an emoji."""


PROTECTED = frozenset({Kind.TERM, Kind.LITERAL, Kind.VERBATIM, Kind.ORDERED, Kind.ASIDE})


class Token(NamedTuple):
    """Its span is in the passage. In a translation, that is where it came from, or empty."""

    kind: Kind
    text: str
    """As the model reads or writes it."""
    start: int = 0
    end: int = 0
    original: str = ""
    """As it was typed; for a term, its translation."""


SPACE = Token(Kind.SPACE, " ")
INVISIBLE = "\u00ad\u200b\u2060\ufeff"
PLAIN_MARKS = str.maketrans(
    dict.fromkeys("’‘ʼ´`", "'")
    | dict.fromkeys("“”„", '"')
    | {"…": "...", "‑": "-", "‐": "-"}
    | dict.fromkeys(INVISIBLE, "")
)

_LIGATURE = regex.compile("[ﬀ-ﬆ]")
_LETTER = r"[\p{L}\p{M}]"
_SPACE = r"[\p{Zs}]"
_PLAIN_WORD = r"(?>[A-Za-z][a-z]*)(?=[,;]? |[.?!,]?$|[.?!] )"
_WORD = (
    rf"\p{{Lu}}{{1,3}}&\p{{Lu}}{{1,3}}\b|\p{{L}}{{1,2}}[²³]"
    rf"|\p{{L}}{_LETTER}*+(?:[{INVISIBLE}\u200c\u200d]++{_LETTER}++)*+"
)
_RULES = [
    (Kind.LITERAL, verbatim.UNIT),
    (Kind.WORD, _PLAIN_WORD),  # Most of any text, so it is worth a short cut.
    (Kind.BREAK, verbatim.either(rf"{_SPACE}[·•]{_SPACE}", verbatim.ESCAPED_LINE_END)),
    (Kind.SPACE, r" (?=[^\s|])"),
    (Kind.BREAK, rf"{_SPACE}*+(?:[\t\n-\r\x1c-\x1f\x85\u2028\u2029]|\|)[\s|]*+| {{3}}\s*+"),
    (Kind.SPACE, rf"{_SPACE}++"),
    (Kind.VERBATIM, verbatim.either(OBJECT, verbatim.CODE, verbatim.URL)),
    (Kind.ASIDE, verbatim.EMOJI),
    (Kind.VERBATIM, verbatim.either(verbatim.PATH, verbatim.NAMED_PLACEHOLDER)),
    (Kind.ORDERED, verbatim.either(ORDERED_OBJECT, verbatim.POSITIONAL_PLACEHOLDER)),
    (Kind.VERBATIM, verbatim.either(verbatim.FILE_NAME, verbatim.NAME)),
    (Kind.LITERAL, verbatim.either(verbatim.IDENTIFIER, verbatim.PHONE_OR_DATE, verbatim.KEYWORD)),
    (Kind.LITERAL, verbatim.either(verbatim.MIXED_CASE, verbatim.SHORT_AMOUNT)),
    (Kind.NUMBER, verbatim.NUMBER),
    (Kind.WORD, _WORD),
    (Kind.ASIDE, verbatim.SYMBOLS),
    (Kind.MARK, r"\.{1,3}|--|(?<=\w)[´`](?=\w)|(?<!\S)&(?!\S)|(?![#&*@\\_{}§¶†‡•·])\p{P}"),
    (Kind.MARK, r"(?<=\p{Ll})&(?=\p{Lu})"),
    (Kind.VERBATIM, r"\p{N}++|\p{Sc}"),
    (Kind.ASIDE, r"(?s:.)\p{M}*+"),
]
_TOKEN = regex.compile("|".join(f"({pattern})" for _, pattern in _RULES))


def tokenize(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        assert match.lastindex
        kind, original = _RULES[match.lastindex - 1][0], match[0]
        if kind is Kind.SPACE:
            shown = " "
        else:
            shown = plain(original) if kind in (Kind.WORD, Kind.MARK) else original
        yield Token(kind, shown, match.start(), match.end(), original)


def plain(text: str) -> str:
    """One spelling for text that can be typed in several ways."""
    if text.isascii() and "`" not in text:
        return text
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", text.translate(PLAIN_MARKS))


def joined(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def has_words(tokens: Iterable[Token]) -> bool:
    return any(token.kind in (Kind.WORD, Kind.TERM) for token in tokens)
