"""Finding the sentences in a passage's tokens. What is left out between them is copied."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import sentencex

from webapp.translation.clauses import best_cut
from webapp.translation.tokens import PROTECTED, Kind, Token, has_words, word_set

# The splitter is quadratic on some text, so it sees this many tokens at a time.
WINDOW = 1000
STOPS = frozenset([".", "?", "!", "...", "。", "？", "！", "؟", "।"])
CLOSERS = frozenset("\"')]»」』）")
OPENERS = frozenset("\"'([«「『（¿¡")
# Common in offices, and unknown to the splitter.
ABBREVIATIONS = word_set("acct approx avg ca dept est excl ext incl max min nos pp qty ref tel vol")


def split_sentences(tokens: Iterable[Token], language: str) -> Iterator[list[Token]]:
    for sentence in _sentences(tokens, language):
        for part in _between_lone_marks(sentence):
            if has_words(part):
                yield part


def _sentences(tokens: Iterable[Token], language: str) -> Iterator[list[Token]]:
    window: list[Token] = []
    for token in tokens:
        if token.kind is Kind.BREAK:
            yield from _split(window, language)
            window = []
            continue
        window.append(token)
        if len(window) == WINDOW:
            *whole, window = _split(window, language)
            yield from whole
            if len(window) > WINDOW // 2:
                cut = best_cut(window) or len(window)
                yield window[:cut]
                window = window[cut:]
    yield from _split(window, language)


def _split(tokens: list[Token], language: str) -> list[list[Token]]:
    if not any(token.text in STOPS or token.kind is Kind.ASIDE for token in tokens[:-1]):
        return [tokens]
    masked = [_mask(tokens, index) for index in range(len(tokens))]
    offsets = list(accumulate(map(len, masked), initial=0))
    found = sentencex.get_sentence_boundaries(language, "".join(masked))
    proposed = {bisect_left(offsets, sentence["end_index"]) for sentence in found}
    starts = {_next_start(tokens, index) for index in proposed}
    starts |= {index for index in range(2, len(tokens)) if _follows_emoji(tokens, index)}
    cuts = [0]
    for start in sorted(starts):
        if 0 < start < len(tokens) and not _runs_on(tokens, cuts[-1], start):
            cuts.append(start)
    return [tokens[start:end] for start, end in pairwise([*cuts, len(tokens)])]


def _mask(tokens: list[Token], index: int) -> str:
    """The splitter must not look inside spans, nor keep a long quotation in one piece."""
    token = tokens[index]
    if token.kind is Kind.ASIDE:
        return "?" if token.text[0] in "?!" else " "
    if token.kind in PROTECTED:
        return " " if index and tokens[index - 1].text in STOPS else "Xxxx"
    if token.kind is Kind.MARK and (token.text in CLOSERS or token.text in OPENERS):
        is_apostrophe = all(t.kind is Kind.WORD for t in tokens[max(index - 1, 0) : index + 2])
        return "x" if is_apostrophe else " "
    return token.text


def _next_start(tokens: list[Token], index: int) -> int:
    """Moves a proposed boundary to just after the first space that follows the stop."""
    while index and tokens[index - 1].text not in STOPS and tokens[index - 1].text[0] not in "?!":
        if tokens[index - 1].kind in (Kind.WORD, Kind.NUMBER):
            return 0
        index -= 1
    is_spaced = not index or tokens[index - 1].text.isascii()
    while index < len(tokens) and tokens[index].kind is not Kind.SPACE:
        if tokens[index].kind in (Kind.WORD, Kind.NUMBER):
            # Without a space, "ready.Next" ends a sentence but "Ph.D" does not.
            ends_word = (
                index > 1 and len(tokens[index - 2].text) > 2 and len(tokens[index].text) > 1
            )
            return index if not is_spaced or (ends_word and tokens[index].text.istitle()) else 0
        index += 1
    return index + 1


def _follows_emoji(tokens: list[Token], index: int) -> bool:
    """In chat, an emoji often takes the place of a full stop."""
    aside, space, word = tokens[index - 2 : index + 1]
    return (
        aside.kind is Kind.ASIDE
        and ord(aside.text[0]) >= 0x1F300
        and space.kind is Kind.SPACE
        and word.text.istitle()
    )


def _runs_on(tokens: list[Token], start: int, cut: int) -> bool:
    """A writer who began with a capital would have begun the next sentence with one."""
    before = [token.text for token in tokens[max(cut - 3, 0) : cut - 1]]
    if before[1:] == ["."] and before[0].lower() in ABBREVIATIONS:
        return not tokens[cut].text.istitle()
    if tokens[cut].kind is not Kind.WORD or not tokens[cut].text.islower():
        return False
    first = next((token for token in tokens[start:cut] if token.kind is Kind.WORD), None)
    is_quoted = bool(before) and before[-1] in CLOSERS
    is_abbreviated = len(before) == 2 and before[1] == "." and len(before[0]) <= 6
    return is_quoted or (is_abbreviated and first is not None and first.text[0].isupper())


def _between_lone_marks(tokens: list[Token]) -> list[list[Token]]:
    """A model would drop or close a bracket or quote whose partner is in another sentence."""
    opened: list[int] = []
    lone: list[int] = []
    quotes: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind is not Kind.MARK:
            continue
        if token.text == "(":
            opened.append(index)
        elif token.text == ")" and opened:
            opened.pop()
        elif token.text == ")":
            lone.append(index)
        elif token.text == '"':
            quotes.append(index)
    if len(quotes) % 2:
        lone += [index for index in {quotes[0], quotes[-1]} if _is_at_pause(tokens, index)][:1]
    cuts = [-1, *sorted(lone + opened), len(tokens)]
    return [tokens[start + 1 : end] for start, end in pairwise(cuts)]


def _is_at_pause(tokens: list[Token], index: int) -> bool:
    before = [token for token in tokens[max(index - 2, 0) : index] if token.kind is not Kind.SPACE]
    return not before or before[-1].text in STOPS or before[-1].text in (",", ":")


def trimmed(tokens: list[Token]) -> list[Token]:
    """Without the spaces and decoration at its ends, which are safer copied than translated."""
    start, end = 0, len(tokens)
    while start < end and _is_decoration(tokens, start, +1):
        start += 1
    while start < end and _is_decoration(tokens, end - 1, -1):
        end -= 1
    return tokens[start:end]


def _is_decoration(tokens: list[Token], index: int, inward: int) -> bool:
    token = tokens[index]
    if token.kind in (Kind.SPACE, Kind.ASIDE):
        return True
    if token.kind is Kind.MARK:
        return token.text in ("-", "--", "–", "—", ",", "/") or (
            inward > 0 and (token.text in STOPS or token.text in (":", ";"))
        )
    if token.kind not in (Kind.VERBATIM, Kind.ORDERED):
        return False
    inner = [tokens[i] for i in (index + inward, index + 2 * inward) if 0 <= i < len(tokens)]
    if inner and inner[0].kind is Kind.WORD:
        return True
    before = next((token.text for token in inner if token.kind is not Kind.SPACE), "")
    return inward < 0 and (before in STOPS or before == ":")
