"""An endless, seeded stream of examples, drawn from several corpora by weight."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from webapp.models.config import Formality
from webapp.models.tokenizer import Tokenizer
from webapp.training.corpus import Pair
from webapp.training.examples import Varier
from webapp.training.recipe import MixtureRecipe
from webapp.training.register import Register, RegisterRules
from webapp.translation.stand_ins import CODES

# How often a pair whose register is known is shown without it, to teach `auto`.
UNMARKED_SHARE = 0.3
MADE_FORMAL_SHARE = 0.5
RARE_LETTER_REPEATS = 5
RULES_SAMPLE = 60_000


class Example(NamedTuple):
    source: list[int]
    start: int
    target: list[int]


class Mixture:
    """`drawn` is all its state: with the same counts and generator, it goes on the same way."""

    def __init__(
        self,
        recipe: MixtureRecipe,
        corpora: Mapping[str, list[Pair]],
        tokenizer: Tokenizer,
        seed: int,
    ) -> None:
        self.recipe, self.tokenizer = recipe, tokenizer
        sentences: list[Pair] = []
        dictionary: list[Pair] = []
        for name, pairs in corpora.items():
            (dictionary if recipe.corpora[name].dictionary else sentences).extend(
                pairs[:RULES_SAMPLE]
            )
        self.varier = Varier(recipe.variations, CODES.names, sentences, dictionary)
        marks_register = "formal" in tokenizer.config.start_ids
        self.rules = RegisterRules(recipe.target, sentences) if marks_register else None
        self.corpora = {name: self._with_repeats(pairs) for name, pairs in corpora.items()}
        self.seed = seed
        self._shuffled: dict[str, tuple[int, list[Pair]]] = {}
        self.weights = [recipe.corpora[name].weight for name in corpora]
        self.drawn = dict.fromkeys(corpora, 0)

    def draw(self, random: Random) -> Example | None:
        """The next example, or None for a pair that the vocabulary cannot spell."""
        [name] = random.choices(list(self.corpora), self.weights)
        pair = self._next_pair(name)
        is_term = self.recipe.corpora[name].dictionary
        pair, formality = self._with_register(pair, is_term, random)
        if not is_term:
            pair = self.varier.vary(pair, random)
        elif random.random() < 0.3:
            pair = Pair(*(text[0].upper() + text[1:] for text in pair))
        return encode_pair(self.tokenizer, pair, formality)

    def _next_pair(self, name: str) -> Pair:
        """Each pass has its own order, or packing could leave out the same pairs every time."""
        passes, place = divmod(self.drawn[name], len(self.corpora[name]))
        if name not in self._shuffled or self._shuffled[name][0] != passes:
            pairs = list(self.corpora[name])
            Random(f"{self.seed} {name}{'+' * passes}").shuffle(pairs)
            self._shuffled[name] = passes, pairs
        self.drawn[name] += 1
        return self._shuffled[name][1][place]

    def _with_register(self, pair: Pair, is_term: bool, random: Random) -> tuple[Pair, Formality]:
        if self.rules is None:
            return pair, "auto"
        register = "absent" if is_term else self.rules.label(pair)
        if register == "absent":
            # A register must change nothing in a sentence that addresses no one.
            return pair, random.choice(list(self.tokenizer.config.start_ids))
        if register == "unclear" or random.random() < UNMARKED_SHARE / self._repeats(register):
            return pair, "auto"
        rewrite = register == "informal" and random.random() < MADE_FORMAL_SHARE
        formal = self.rules.made_formal(pair) if rewrite else None
        return (formal, "formal") if formal else (pair, register)

    def _with_repeats(self, pairs: list[Pair]) -> list[Pair]:
        letters = set(self.recipe.rare_letters)
        rare = [pair for pair in pairs if not letters.isdisjoint(pair.target)]
        again: list[Pair] = []
        if self.rules and self.recipe.register_repeats:
            for pair in pairs:
                again += [pair] * (self._repeats(self.rules.label(pair)) - 1)
        return pairs + again + rare * (RARE_LETTER_REPEATS - 1)

    def _repeats(self, register: Register) -> int:
        repeats = self.recipe.register_repeats
        return repeats.get(register, 1) if register == "formal" or register == "informal" else 1


def encode_pair(tokenizer: Tokenizer, pair: Pair, formality: Formality = "auto") -> Example | None:
    if not (tokenizer.can_read(pair.source) and tokenizer.can_write(pair.target)):
        return None
    start = tokenizer.config.start_ids[formality]
    return Example(
        tokenizer.encode_source(pair.source), start, tokenizer.encode_target(pair.target)
    )
