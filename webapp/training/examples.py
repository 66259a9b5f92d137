"""Vary training pairs so that they teach what the product needs and corpora lack.

That is: copying stand-ins, rare names, numbers and glossary terms, and translating text that has
no capital or final stop.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from random import Random

from webapp.training.corpus import Pair
from webapp.training.recipe import Variations

NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*\b")
NUMBER = re.compile(r"(?<![\w.,])\d+(?![\w]|[.,]\d)")
# Tatoeba uses these so often that a model would learn them and not how to copy a name.
STOCK_NAME = re.compile(r"\b(Tom|Mary|John|Boston)\b")
COPIED = re.compile(
    rf"{STOCK_NAME.pattern}|{NAME.pattern}|{NUMBER.pattern}|\b\w*(?:[A-Z]{{2}}|_|[a-z]\.[a-z])[\w.]*\w"
)
NOUN = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Mm]y|[Yy]our|[Tt]his|[Oo]ur|of|in|with) ([a-z]{4,})\b")


def whole(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(text)}(?![\w-])")


def occurs_once(part: str, text: str) -> bool:
    return text.count(part) == 1 and bool(whole(part).search(text))


def replace(pair: Pair, old: Pair, new: Pair) -> Pair:
    return Pair(
        pair.source.replace(old.source, new.source), pair.target.replace(old.target, new.target)
    )


def copied_spans(pattern: re.Pattern[str], pair: Pair) -> list[str]:
    spans = (match[0] for match in pattern.finditer(pair.source))
    return [span for span in spans if all(occurs_once(span, text) for text in pair)]


class Varier:
    def __init__(
        self,
        chances: Variations,
        stand_ins: Sequence[str],
        sentences: Sequence[Pair],
        dictionary: Sequence[Pair],
    ) -> None:
        self.chances = chances
        self.stand_ins = stand_ins
        names = Counter(
            name for pair in sentences for name in NAME.findall(pair.source) if name in pair.target
        )
        self.rare_names = [
            name for name, count in names.items() if count <= 3 and name.count(" ") < 2
        ]
        self.translations: defaultdict[str, list[str]] = defaultdict(list)
        for term, translation in dictionary:
            self.translations[term].append(translation)

    def vary(self, pair: Pair, random: Random) -> Pair:
        changes: list[tuple[float, Callable[[Pair, Random], Pair]]] = [
            (self.chances.rare_names, self.with_rare_names),
            (self.chances.rare_numbers, with_rare_numbers),
            (self.chances.inline_term, self.with_inline_term),
            (self.chances.stand_ins, self.with_stand_ins),
            (self.chances.no_final_stop, without_final_stop),
            (self.chances.lower_case, in_lower_case),
        ]
        for chance, change in changes:
            if random.random() < chance:
                pair = change(pair, random)
        return pair

    def with_rare_names(self, pair: Pair, random: Random) -> Pair:
        for name in copied_spans(STOCK_NAME, pair) if self.rare_names else []:
            rare = random.choice(self.rare_names)
            pair = replace(pair, Pair(name, name), Pair(rare, rare))
        return pair

    def with_inline_term(self, pair: Pair, random: Random) -> Pair:
        """A noun arrives already translated, as a glossary term does: its article must agree."""
        terms = self._terms(pair)
        if not terms:
            return pair
        term = random.choice(terms)
        return replace(pair, term, Pair(term.target, term.target))

    def with_stand_ins(self, pair: Pair, random: Random) -> Pair:
        if any(stand_in in pair.source for stand_in in self.stand_ins):
            return pair
        spans = [Pair(span, span) for span in copied_spans(COPIED, pair)]
        spans += [term for term in self._terms(pair) if random.random() < 0.5]
        spans.sort(key=lambda span: pair.source.index(span.source))
        # Requests number theirs from zero, but every stand-in must be practised.
        first = 0 if random.random() < 0.8 else random.randrange(len(self.stand_ins))
        unused = [*self.stand_ins[first:], *self.stand_ins[:first]]
        for span in spans[: len(unused) - 1]:
            if all(map(occurs_once, span, pair)) and not set(span) & set(self.stand_ins):
                stand_in = unused.pop(0)
                pair = replace(pair, span, Pair(stand_in, stand_in))
        if random.random() < 0.15:
            pair = with_aside(pair, unused[0], random)
        return pair

    def _terms(self, pair: Pair) -> list[Pair]:
        candidates = (
            Pair(noun, translation)
            for noun in NOUN.findall(pair.source)
            for translation in self.translations.get(noun, ())
        )
        return [term for term in candidates if all(map(occurs_once, term, pair))]


def with_aside(pair: Pair, stand_in: str, random: Random) -> Pair:
    """A stand-in with no part in the grammar, such as an emoji or a link."""
    if all(text.count(", ") == 1 for text in pair):
        aside = random.choice([f" {stand_in} ", f" {stand_in}, "])
        return replace(pair, Pair(", ", ", "), Pair(aside, aside))
    if all(text.endswith(".") for text in pair):
        aside = random.choice([f" {stand_in}", f" {stand_in}.", f" ({stand_in})."])
        return Pair(*(text[:-1] + aside for text in pair))
    return pair


def with_rare_numbers(pair: Pair, random: Random) -> Pair:
    for number in copied_spans(NUMBER, pair):
        # One takes the singular, and a number that gained digits would no longer be a day or year.
        if number not in {"0", "1"} and all(occurs_once(number, text) for text in pair):
            rare = str(random.randrange(max(2, 10 ** (len(number) - 1)), 10 ** len(number)))
            pair = replace(pair, Pair(number, number), Pair(rare, rare))
    return pair


def without_final_stop(pair: Pair, _: Random) -> Pair:
    if all(text.endswith(".") and not text.endswith("..") for text in pair):
        return Pair(*(text[:-1] for text in pair))
    return pair


def in_lower_case(pair: Pair, random: Random) -> Pair:
    """As in chat, or a clause cut from a long sentence."""
    if pair.source[:3] == pair.target[:3] or not pair.target[0].isalpha():
        return pair
    source = (
        pair.source if re.match(r"I\b", pair.source) else pair.source[0].lower() + pair.source[1:]
    )
    if source == pair.source:
        return pair
    pair = Pair(source, pair.target[0].lower() + pair.target[1:])
    return without_final_stop(pair, random) if random.random() < 0.7 else pair
