"""Finding a glossary's terms in a sentence."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from webapp.errors import EnfaceError
from webapp.translation.casing import LIKE_PRONOUNS, capitalised
from webapp.translation.tokens import Kind, Token, joined, plain

LONGEST_TERM = 200
VOWELS = frozenset("aeiouàâéèêëîïôùûœ")
CONSONANTS = frozenset("bcçdfgjklmnpqrstvwxz")
ELIDED = {"le": "l", "la": "l", "de": "d", "que": "qu"}


def folded(text: str) -> str:
    return plain(text).casefold()


class Glossary:
    """A row with an empty side is one that is not filled in yet, and is ignored."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        self.entries: dict[str, tuple[str, str]] = {}
        for typed in terms.items():
            term, translation = (" ".join(side.split()) for side in typed)
            if max(len(term), len(translation)) > LONGEST_TERM:
                raise EnfaceError(
                    f"a glossary term or its translation is over {LONGEST_TERM} characters long"
                )
            if folded(term) and translation:
                self.entries[folded(term)] = term, translation
        self._keys = sorted(self.entries)

    def matches(self, tokens: list[Token], texts: list[str]) -> Iterator[tuple[int, int, str, str]]:
        """Each run of tokens that spells a term: its start, end, term and translation."""
        for start in range(len(tokens) if self._keys else 0):
            key = ""
            for end in range(start + 1, len(tokens) + 1):
                key += texts[end - 1]
                place = bisect_left(self._keys, key)
                if place == len(self._keys) or not self._keys[place].startswith(key):
                    break
                if key in self.entries and _is_whole(tokens, start, end):
                    term, translation = self.entries[key]
                    if term not in LIKE_PRONOUNS or tokens[start].text == term:
                        yield start, end, term, translation


def _is_whole(tokens: list[Token], start: int, end: int) -> bool:
    """Neither "mail" in "e-mail" nor "can" in "can't" is a word of its own."""
    before, after = tokens[max(start - 2, 0) : start], tokens[end : end + 2]
    if len(before) == 2 and before[0].kind is Kind.WORD and before[1].text in ("-", "'"):
        return False
    if len(after) == 2 and after[1].kind is Kind.WORD:
        return after[0].text != "-" and joined(after).lower() != "'t"
    return True


def with_terms(tokens: list[Token], glossaries: Sequence[Glossary]) -> list[Token]:
    """The longest term wins, and of two alike, the one in the earlier glossary."""
    if not any(glossary.entries for glossary in glossaries):
        return tokens
    texts = [folded(token.text) for token in tokens]
    matches = [match for glossary in glossaries for match in glossary.matches(tokens, texts)]
    result: list[Token | None] = list(tokens)
    taken = bytearray(len(tokens))
    for start, end, term, translation in sorted(matches, key=lambda match: -len(match[2])):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            found = tokens[start:end]
            typed = "".join(token.original for token in found)
            if typed.isupper() and len(typed) > 1 and not term.isupper():
                translation = translation.upper()
            elif start and joined(found)[0].isupper() and term[0].islower():
                translation = capitalised(translation)
            token = Token(Kind.TERM, joined(found), found[0].start, found[-1].end, translation)
            result[start:end] = [token, *[None] * (end - start - 1)]
    return [token for token in result if token is not None]


def with_elision(target: list[Token]) -> list[Token]:
    """French: a model that saw only a stand-in could not know whether a vowel follows."""
    result: list[Token] = []
    for token in target:
        if token.kind is Kind.TERM and len(result) > 1:
            word, joint = result[-2:]
            initial = token.text[0].lower()
            if joint.kind is Kind.SPACE and initial in VOWELS and word.text.lower() in ELIDED:
                short = word.text[: len(ELIDED[word.text.lower()])]
                result[-2:] = word._replace(text=short), Token(Kind.MARK, "'")
            elif (
                joint.text == "'" and initial in CONSONANTS and word.text.lower() in ELIDED.values()
            ):
                result[-2:] = word._replace(text=word.text + "e"), Token(Kind.SPACE, " ")
        result.append(token)
    return result
