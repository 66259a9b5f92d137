"""Telling a translation from a loop, a fragment or a copy of the source."""

from collections import Counter
from itertools import groupby, pairwise

import regex

from webapp.translation.names import GREETINGS
from webapp.translation.tokens import Kind, Token

# One character of these scripts says about as much as three letters.
DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
# French doubles these: "nous nous voyons".
MAY_DOUBLE = frozenset({"nous", "vous", "faire"})
WEIGHTLESS = frozenset({"a", "an", "the", "s"})
DROPPED_WORDS = 6


def is_runaway(source: list[Token], target: list[Token]) -> bool:
    read, written = _words(source), _words(target)
    return (
        _has_wrong_length(source, target)
        or _loops(read, written)
        or _is_copy(source, written)
        or _lacks_greeting(source, target)
    )


def may_have_dropped_words(source: list[Token], target: list[Token]) -> bool:
    """Worth another try, but no proof: a translation can be terse, and an alignment wrong."""
    return (
        _count(target, "(") < _count(source, "(")
        or _count(target, "(") - _count(target, ")") != _count(source, "(") - _count(source, ")")
        or _longest_gap(source, target) >= DROPPED_WORDS
    )


def _words(tokens: list[Token]) -> list[str]:
    return [token.text.lower() for token in tokens if token.kind is Kind.WORD]


def _count(tokens: list[Token], mark: str) -> int:
    return sum(token.text == mark for token in tokens)


def _size(words: str) -> int:
    return len(words) + 2 * len(DENSE.findall(words))


def _has_wrong_length(source: list[Token], target: list[Token]) -> bool:
    read, written = _words(source), _words(target)
    before, after = " ".join(read), " ".join(written)
    others = sum(token.kind not in (Kind.WORD, Kind.MARK, Kind.SPACE) for token in source)
    # "The" or "'s" beside a name may well come to nothing.
    if not written:
        return not others or not WEIGHTLESS.issuperset(read)
    if not 0.6 * _size(before) - 9 <= _size(after) <= 2 * _size(before) + 18 + 4 * others:
        return True
    marks = [sum(token.kind is Kind.MARK for token in tokens) for tokens in (source, target)]
    if marks[1] > 2 * marks[0] + len(written) + 3:
        return True
    if UNSPACED.search(before):
        return False
    if len(read) == 1 and not others:
        is_list = _count(target, ",") > _count(source, ",")
        return is_list or len(written) > 4 or len(set(written)) < len(written)
    return len(written) > 2 * (len(read) + others) + 4


def _longest_gap(source: list[Token], target: list[Token]) -> int:
    """The most words in a row that nothing in the translation came from."""
    linked = {token.start for token in target if token.end and token.kind is Kind.WORD}
    missed = [token.start not in linked for token in source if token.kind is Kind.WORD]
    runs = (len(list(run)) for is_missed, run in groupby(missed) if is_missed)
    return max(runs, default=0) if linked else 0


def _loops(read: list[str], written: list[str]) -> bool:
    """Repeats are only suspect beyond those of the source."""
    if _echoes(written) > _echoes(read) and len(set(read)) == len(read):
        return True
    most_read = max(Counter(read).values(), default=1)
    triples = Counter(zip(written, written[1:], written[2:], strict=False))
    return max(triples.values(), default=0) > most_read + 1 or _echoes(written) > _echoes(read) + 1


def _echoes(words: list[str]) -> int:
    """How often a word or short phrase is said again at once."""
    return sum(
        words[start : start + size] == words[start + size : start + 2 * size]
        for start in range(len(words))
        if words[start] not in MAY_DOUBLE
        for size in range(1, 7)
        if start + size < len(words) and words[start] == words[start + size]
    )


def _lacks_greeting(source: list[Token], target: list[Token]) -> bool:
    """Before a name, a model is apt to copy "Hi", or to start with the name."""
    first = next((token for token in target if token.kind not in (Kind.MARK, Kind.SPACE)), None)
    if first is None or source[0].kind is not Kind.WORD or source[0].text not in GREETINGS:
        return False
    return first.kind is not Kind.WORD or first.text.lower() == source[0].text.lower()


def _is_copy(source: list[Token], written: list[str]) -> bool:
    """Names are rightly copied, and a single word may be the same in both languages."""
    words = [token.text for token in source if token.kind is Kind.WORD]
    pairs = [(a.lower(), b) for a, b in pairwise(words) if b.islower() and len(b) > 1]
    copied = set(pairwise(written))
    return bool(pairs) and sum(pair in copied for pair in pairs) > 0.7 * len(pairs)
