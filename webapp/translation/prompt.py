"""A sentence as the model is given it, and a hypothesis as tokens again, if it is sound."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import accumulate

import regex

from webapp.inference.interface import Hypothesis, Link
from webapp.models.accents import without_accents
from webapp.translation.lexicon import Lexicon
from webapp.translation.magnitudes import counts_thousands
from webapp.translation.numbers import NUMBER_WORDS, end_of_hidden, keeps_currencies, number_pattern
from webapp.translation.stand_ins import StandIns, Supply
from webapp.translation.tokens import PROTECTED, SPACE, Kind, Token, joined, plain

LONGEST_LITERAL = 24
SYMBOL_WORDS = frozenset("+=>*°×")
DEBRIS = regex.compile(r"[⁇▁\ufffd\p{C}\p{Zl}\p{Zp}\d]|<unk>|</?s>|<pad>|<extra_id")
OUTPUT_TOKEN = regex.compile(r"([\p{L}\p{M}]+)|(\s+)|\.\.\.|.", regex.DOTALL)
SOLID = PROTECTED - {Kind.ASIDE} | {Kind.WORD, Kind.NUMBER}

Claims = dict[int, tuple[int, Token]]
"""For each offset in a hypothesis where a span starts, its end and what to write there."""


class Prompt:
    """`withheld` has the starts of tokens to hide even if they could be shown.

    An aside among them is left out altogether.
    """

    def __init__(
        self,
        source: list[Token],
        lexicon: Lexicon,
        stand_ins: StandIns,
        withheld: Set[int] = frozenset(),
    ) -> None:
        self._lexicon = lexicon
        self._hidden: set[int] = set()
        self.omitted: list[Token] = []
        self.tokens: list[Token] = []
        self.has_enough_stand_ins = True
        texts = [self._shown(token, token.start in withheld) for token in source]
        visible = "".join(text or " " for text in texts)
        self._forbidden = [name for name in stand_ins.names if name not in visible]
        supply = Supply(stand_ins, visible)
        for index, (token, shown) in enumerate(zip(source, texts, strict=True)):
            is_attached = index > 0 and source[index - 1].kind is not Kind.SPACE
            if token.kind is Kind.ASIDE and (
                token.start in withheld or (shown is None and is_attached)
            ):
                self.omitted.append(token)
                if is_attached and index + 1 < len(source) and source[index + 1].kind in SOLID:
                    self._append(SPACE)
                continue
            if shown is None:
                self._hidden.add(token.start)
                shown = supply.take(token)
                self.has_enough_stand_ins &= shown is not None
            self._append(token._replace(text=shown or ""))
        self.text = joined(self.tokens)

    def _shown(self, token: Token, is_withheld: bool) -> str | None:
        """What the model reads for it, or None for a stand-in."""
        if token.kind not in PROTECTED and token.kind is not Kind.NUMBER:
            return token.text
        if is_withheld or token.kind in (Kind.VERBATIM, Kind.ORDERED):
            return None
        if token.kind is Kind.ASIDE and token.text not in SYMBOL_WORDS:
            return None
        if token.kind is Kind.LITERAL and len(token.text) > LONGEST_LITERAL:
            return None
        if token.kind is not Kind.TERM:
            return token.text if self._lexicon.can_copy(token.text) else None
        term = plain(token.original)
        term = term.lower() if term.isupper() and not token.text.isupper() else term
        return next(filter(self._lexicon.can_copy, (term, without_accents(term))), None)

    def _append(self, token: Token) -> None:
        last = self.tokens[-1] if self.tokens else SPACE
        if token.kind is last.kind is Kind.SPACE:
            return
        if {token.kind, last.kind} <= SOLID and {token.kind, last.kind} & PROTECTED:
            self.tokens.append(SPACE)
        self.tokens.append(token)

    def lost_in(self, hypothesis: Hypothesis) -> set[int]:
        """The starts of the spans and numbers that it plainly lacks."""
        text = _folded(hypothesis.text)

        def is_lost(token: Token) -> bool:
            if token.kind is Kind.NUMBER and token.start not in self._hidden:
                return not number_pattern(token.text, self._lexicon.language).search(text)
            return token.kind in PROTECTED and not _find(_folded(token.text), text)

        return {token.start for token in self.tokens if is_lost(token)}

    def read(self, hypothesis: Hypothesis) -> list[Token] | None:
        """None unless every span and number came back once, and nothing else came with them."""
        text = hypothesis.text
        claims: Claims = {}
        rest = self._claim_spans(text, claims)
        rest = None if rest is None else self._claim_numbers(rest, claims)
        if rest is None or not hypothesis.finished:
            return None
        rest = rest.replace("\0", " ")
        if "\0" in text or DEBRIS.search(rest) or any(each in rest for each in self._forbidden):
            return None
        ordered = [
            claims[at][1].start for at in sorted(claims) if claims[at][1].kind is Kind.ORDERED
        ]
        if ordered != sorted(ordered) or not keeps_currencies(self.tokens, rest):
            return None
        return self._tokens(text, claims, hypothesis.alignment)

    def _claim_spans(self, text: str, claims: Claims) -> str | None:
        """Gives the text with the spans blanked out."""
        wanted: defaultdict[str, list[Token]] = defaultdict(list)
        for token in self.tokens:
            if token.kind in PROTECTED or (token.end and token.start in self._hidden):
                wanted[token.text.lower() if token.kind is Kind.TERM else token.text].append(token)
        for shown, tokens in sorted(wanted.items(), key=lambda item: -len(item[0])):
            is_term = tokens[0].kind is Kind.TERM and tokens[0].start not in self._hidden
            places = [] if is_term else _find(shown, text)
            if not places:
                places = _find(_folded(shown), _folded(text))
            # The model may have chosen a term's word for something else too.
            if len(places) < len(tokens) or (len(places) > len(tokens) and not is_term):
                return None
            for start, token in zip(places, tokens, strict=False):
                written = token._replace(text=token.original)
                end = end_of_hidden(token, text, start + len(shown))
                text = _claim(text, start, end, written, claims)
        return text

    def _claim_numbers(self, text: str, claims: Claims) -> str | None:
        numbers = [t for t in self.tokens if t.kind is Kind.NUMBER and t.start not in self._hidden]
        for number in sorted(numbers, key=lambda token: -sum(map(str.isdigit, token.text))):
            found = number_pattern(number.text, self._lexicon.language).search(text)
            if counts_thousands(number, self.tokens):
                found = number_pattern(f"{number.text}000", "en").search(text) or found
            if found is None:
                return None
            # French spaces a colon, and a model may do so inside a score or a time.
            written = re.sub(" ?: ?", ":", found[0])
            text = _claim(text, *found.span(), number._replace(text=written), claims)
            # Its currency sign is still to be counted.
            text += "".join(c for c in found[0] if unicodedata.category(c) == "Sc")
        for word in self.tokens:
            digits = NUMBER_WORDS.get(word.text.lower()) if word.kind is Kind.WORD else None
            if digits and (found := number_pattern(digits, "en").search(text)):
                figure = word._replace(kind=Kind.NUMBER, text=found[0])
                text = _claim(text, *found.span(), figure, claims)
        return text

    def _tokens(self, text: str, claims: Claims, links: Sequence[Link]) -> list[Token]:
        offsets = list(accumulate((len(token.text) for token in self.tokens), initial=0))
        link_starts = [link.target_start for link in links]
        result: list[Token] = []
        read = 0
        for start in [*sorted(claims), len(text)]:
            for match in OUTPUT_TOKEN.finditer(text, read, start):
                if match[2]:
                    result.append(SPACE)
                    continue
                token = Token(Kind.WORD if match[1] else Kind.MARK, match[0])
                place = bisect_right(link_starts, match.end() - 1) - 1
                if place >= 0 and match.start() < links[place].target_end:
                    first = max(bisect_right(offsets, links[place].source_start) - 1, 0)
                    last = bisect_right(offsets, links[place].source_end - 1)
                    token = _linked(token, self.tokens[first:last])
                result.append(token)
            if start in claims:
                read, token = claims[start]
                result.append(token)
        return _with_twins(result, self.tokens)


def _claim(text: str, start: int, end: int, token: Token, claims: Claims) -> str:
    claims[start] = end, token
    return text[:start] + "\0" * (end - start) + text[end:]


def _folded(text: str) -> str:
    """Without case or accents, and as long as before."""
    return "".join((without_accents(character).lower() or character)[0] for character in text)


def _find(needle: str, text: str) -> list[int]:
    before = r"(?<![^\W_])" if needle[0].isalnum() else ""
    after = r"(?![^\W_])" if needle[-1].isalnum() else ""
    return [found.start() for found in re.finditer(before + re.escape(needle) + after, text)]


def _linked(token: Token, attended: list[Token]) -> Token:
    """Words come from words, and marks from marks. Attention elsewhere says nothing."""
    alike = [each for each in attended if each.kind is token.kind]
    if not alike:
        return token
    origin = max(alike, key=lambda each: len(each.text))
    return token._replace(start=origin.start, end=origin.end)


def _with_twins(target: list[Token], source: list[Token]) -> list[Token]:
    """A name or mark that both sides spell alike is surer evidence than attention is."""
    sides: defaultdict[str, tuple[list[Token], list[int]]] = defaultdict(lambda: ([], []))
    for token in source:
        if token.kind is Kind.MARK or (token.kind is Kind.WORD and len(token.text) > 3):
            sides[token.text.lower()][0].append(token)
    for index, token in enumerate(target):
        if token.kind in (Kind.WORD, Kind.MARK) and token.text not in ("'", "-"):
            sides[token.text.lower()][1].append(index)
    for origins, places in sides.values():
        if len(origins) == len(places):
            for origin, index in zip(origins, places, strict=True):
                target[index] = target[index]._replace(start=origin.start, end=origin.end)
    return target
