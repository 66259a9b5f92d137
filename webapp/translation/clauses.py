"""Cutting a sentence where it does least harm."""

from collections.abc import Callable, Iterator

from webapp.translation.tokens import Kind, Token

CONJUNCTIONS = frozenset(
    {"and", "but", "or", "so", "because", "although", "while", "unless", "whereas", "which"}
)
PAUSES = {";": 5.0, ":": 4.0, "—": 4.0, "–": 4.0, "--": 4.0, "...": 4.0, ",": 3.0, "，": 3.0}
A_CLAUSE = 2.0
"""The strength of the weakest boundary that is more than a space between words."""
A_PAUSE = 3.0
COMFORTABLE_WORDS = 30


def best_cut(tokens: list[Token], weakest: float = 0.0) -> int | None:
    """The index at which the second part starts: a strong boundary, near the middle."""
    best, best_score = None, float("-inf")
    brackets = 0
    for index in range(1, len(tokens)):
        brackets = max(0, brackets + {"(": 1, ")": -1}.get(tokens[index - 1].text, 0))
        strength = _strength(tokens, index)
        balance = min(index, len(tokens) - index) / len(tokens)
        score = strength + 6 * balance - 2 * bool(brackets) - 5 * (balance < 0.1)
        if strength >= weakest and score > best_score:
            best, best_score = index, score
    return best


def _strength(tokens: list[Token], index: int) -> float:
    if tokens[index].kind is Kind.SPACE:
        return 0.0
    if tokens[index - 1].kind is not Kind.SPACE:
        return PAUSES.get(tokens[index - 1].text, 0.0)
    pause = PAUSES.get(tokens[index - 2].text, 1.0) if index > 1 else 1.0
    return pause + (tokens[index].text.lower() in CONJUNCTIONS)


def cut_to_fit(tokens: list[Token], fits: Callable[[list[Token]], bool]) -> Iterator[list[Token]]:
    if fits(tokens):
        yield tokens
        return
    cut = best_cut(tokens)
    parts = [tokens[:cut], tokens[cut:]] if cut else [[half] for half in _halves(tokens[0])]
    for part in parts:
        for piece in cut_to_fit(part, fits):
            yield from _shortened(piece)


def _shortened(tokens: list[Token]) -> Iterator[list[Token]]:
    """Models drop words from a long list of clauses, so one that must be cut is cut short."""
    is_long = sum(token.kind is Kind.WORD for token in tokens) > COMFORTABLE_WORDS
    if is_long and (cut := best_cut(tokens, weakest=A_PAUSE)):
        yield from _shortened(tokens[:cut])
        yield from _shortened(tokens[cut:])
    else:
        yield tokens


def _halves(word: Token) -> list[Token]:
    """Only a script without spaces has a word too long for a model. One letter is left alone."""
    middle = len(word.original) // 2
    if word.kind is not Kind.WORD or not middle:
        return []
    head, tail, cut = word.original[:middle], word.original[middle:], word.start + middle
    return [
        Token(Kind.WORD, head, word.start, cut, head),
        Token(Kind.WORD, tail, cut, word.end, tail),
    ]
