"""What a model's vocabulary tells about words, before anything is translated."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

import regex

from webapp.inference.interface import SentenceModel
from webapp.models.accents import without_accents
from webapp.models.tokenizer import Spelling
from webapp.translation.tokens import PROTECTED, Kind, Token

REMEMBERED_WORDS = 10_000
LONGEST_WORD = 60
FOREIGN = regex.compile(r"[^\P{L}\p{Latin}]")


class Lexicon:
    """Made for one request, so that no user's words outlive it here."""

    def __init__(self, model: SentenceModel, spelling: Spelling, language: str) -> None:
        self.language = language
        self._model = model
        self._spelling = spelling
        self.can_copy = lru_cache(REMEMBERED_WORDS)(self._can_copy)
        self.frequency = lru_cache(REMEMBERED_WORDS)(spelling.frequency)
        self.is_common = spelling.is_common

    def _can_copy(self, text: str) -> bool:
        # SentencePiece would silently read "m²" as "m2", and drop control characters.
        return (
            text.isprintable()
            and unicodedata.is_normalized("NFKC", text)
            and "▁" not in text
            and "\ufffd" not in text
            and self._model.can_copy(text)
        )

    def lower_case_lead(self, word: str) -> float:
        """How much likelier it is in lower case than with a capital. Names are below zero."""
        lower, capital = word.lower(), word.capitalize()
        lead = self.frequency(lower) - self.frequency(capital)
        # A short name's letters can spell common pieces: "an" and "a".
        return min(lead, -1.0) if self.is_common(capital) and not self.is_common(lower) else lead

    def is_name(self, word: str) -> bool:
        return word[:1].isupper() and self.lower_case_lead(word) < -0.3

    def protect_foreign(self, tokens: Iterable[Token]) -> list[Token]:
        """Hide what the model would turn into unknown tokens, and join up spans that touch."""
        return list(_merged(list(map(self._checked, tokens))))

    def _checked(self, token: Token) -> Token:
        text = token.text
        if token.kind is Kind.MARK and not self._can_translate(text):
            return token._replace(kind=Kind.ASIDE, text=token.original)
        if token.kind is Kind.NUMBER and (len(text) > 20 or not self.can_copy(text)):
            return token._replace(kind=Kind.VERBATIM)
        if token.kind is not Kind.WORD:
            return token
        if self._can_translate(text):
            return token
        if text.islower() and (bare := without_accents(text)).isascii() and self.is_common(bare):
            return token._replace(text=bare)
        composed = unicodedata.normalize("NFC", token.original)
        return token._replace(kind=Kind.VERBATIM, text=composed, original=composed)

    def _can_translate(self, text: str) -> bool:
        if self.language == "en":
            return len(text) <= LONGEST_WORD and not FOREIGN.search(text) and self.can_copy(text)
        # Other languages have ordinary words in letters that the target language lacks.
        return self._spelling.can_read(text) and self._spelling.can_read(text.lower())


def _merged(tokens: list[Token]) -> Iterator[Token]:
    """Fewer spans need fewer stand-ins. A foreign phrase is one, as is a row of emoji."""

    def is_span(index: int) -> bool:
        if tokens[index].kind is Kind.SPACE and 0 < index < len(tokens) - 1:
            return _belong_together(tokens[index - 1], tokens[index + 1])
        return tokens[index].kind in PROTECTED and tokens[index].kind is not Kind.TERM

    for protected, indexes in groupby(range(len(tokens)), is_span):
        run = [tokens[index] for index in indexes]
        if not protected or len(run) == 1:
            yield from run
            continue
        kinds = {token.kind for token in run}
        kind = next(
            k for k in (Kind.ORDERED, Kind.VERBATIM, Kind.LITERAL, Kind.ASIDE) if k in kinds
        )
        text = "".join(token.original for token in run)
        yield Token(kind, text, run[0].start, run[-1].end, text)


def _belong_together(left: Token, right: Token) -> bool:
    if left.kind is right.kind is Kind.ASIDE:
        return True
    return all(t.kind in (Kind.VERBATIM, Kind.LITERAL) for t in (left, right)) and (
        all(t.text.isalpha() and not t.text.isascii() for t in (left, right))
        or left.text[0] == right.text[0] in "#@"
    )
