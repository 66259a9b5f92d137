"""Words that multiply the number before them, such as "million"."""

from collections.abc import Iterator
from typing import NamedTuple

from webapp.translation.tokens import Kind, Token

# A French "billion" and a Spanish "billón" are a thousand English billions.
ZEROS = {
    "en": {"thousand": 3, "million": 6, "billion": 9, "trillion": 12},
    "fr": {"mille": 3, "millier": 3, "million": 6, "milliard": 9, "billion": 12, "trillion": 18},
    "es": {
        "mil": 3,
        "millón": 6,
        "millones": 6,
        "millardo": 9,
        "billón": 12,
        "billones": 12,
        "trillón": 18,
        "trillones": 18,
    },
}


class Amount(NamedTuple):
    start: int
    """Of the number, in the source."""
    digits: int
    zeros: int
    """What the words after it stand for."""


def counts_thousands(number: Token, sentence: list[Token]) -> bool:
    """Whether three more zeros may rightly stand for the word after it."""
    after = sentence[sentence.index(number) + 2 :][:1]
    return number.text.isdigit() and any(word.text.lower() == "thousand" for word in after)


def changes_magnitude(source: list[Token], target: list[Token], pair: tuple[str, str]) -> bool:
    if not ZEROS.keys() >= set(pair):
        return False
    written = list(_amounts(target, ZEROS[pair[1]]))
    sizes = {}
    for index, amount in enumerate(written):
        # In "2 or 3 million", a number shares the word of the next.
        zeros = next((each.zeros for each in written[index : index + 2] if each.zeros), 0)
        sizes[amount.start] = {amount.digits + amount.zeros, amount.digits + zeros}
    return any(
        amount.zeros and amount.digits + amount.zeros not in sizes.get(amount.start, ())
        for amount in _amounts(source, ZEROS[pair[0]])
    )


def _amounts(tokens: list[Token], zeros_of: dict[str, int]) -> Iterator[Amount]:
    for index, number in enumerate(tokens):
        if number.kind is not Kind.NUMBER:
            continue
        zeros = 0
        for token in tokens[index + 2 :: 2]:
            word = token.text.lower()
            if not (more := zeros_of.get(word) or zeros_of.get(word.removesuffix("s"))):
                break
            zeros += more
        yield Amount(number.start, sum(map(str.isdigit, number.text)), zeros)
