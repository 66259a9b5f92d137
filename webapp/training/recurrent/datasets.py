"""From a file's pairs to a recurrent model's vocabulary, sizes and parts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np
from numpy.typing import NDArray

from webapp.errors import EnfaceError
from webapp.inference.runtime import Integers
from webapp.models.config import CharLstmConfig, RecurrentConfig, WordRnnConfig
from webapp.models.vocabulary import END, LETTERS, SPACE, START, WORD_OR_MARK, Vocabulary
from webapp.training.corpus import Pair
from webapp.training.recurrent.recipe import CharLstmRecipe, RecurrentRecipe, WordRnnRecipe
from webapp.translation.tokens import plain

OPENS_SENTENCE = re.compile(r"(?:^|[.?!:\"¿¡«-])\W*$")


@dataclass(frozen=True)
class Examples:
    """As numbers. One-hot vectors are made by the network, a batch at a time."""

    inputs: dict[str, Integers]
    labels: Integers
    lengths: Integers
    """How many of each row's labels are not padding."""

    def __len__(self) -> int:
        return len(self.labels)

    def rows(self, chosen: NDArray[np.integer] | slice) -> "Examples":
        inputs = {name: array[chosen] for name, array in self.inputs.items()}
        return Examples(inputs, self.labels[chosen], self.lengths[chosen])


@dataclass(frozen=True)
class Dataset:
    vocabulary: Vocabulary
    config: RecurrentConfig
    training: list[Pair]
    validation: list[Pair]
    test: list[Pair] = field(default_factory=list)
    unfiltered: list[Pair] = field(default_factory=list)
    """A share of the whole file, whatever its words or length, that the test pairs are part of."""

    def examples(self, pairs: Sequence[Pair]) -> Examples:
        vocabulary, length = self.vocabulary, self.config.target_length
        sources, targets = zip(*pairs, strict=True)
        inputs = {"source": vocabulary.encode_source(sources, self.config.source_length)}
        if vocabulary.unit == "character":
            inputs["target"] = vocabulary.encode_target([START + t + END for t in targets], length)
            targets = tuple(target + END for target in targets)
        lengths = np.array([len(vocabulary.split(target)) for target in targets], np.int32)
        return Examples(inputs, vocabulary.encode_target(targets, length), lengths)


def prepare(recipe: RecurrentRecipe, pairs: list[Pair], seed: int) -> Dataset:
    # As the translator will give them to the model.
    pairs = [Pair(plain(pair.source), pair.target) for pair in pairs]
    if isinstance(recipe, CharLstmRecipe):
        return by_characters(recipe, pairs[: recipe.pairs])
    return by_words(recipe, pairs, seed)


def by_characters(recipe: CharLstmRecipe, pairs: list[Pair]) -> Dataset:
    training, validation = split_off(pairs, recipe.validation_share)
    sources, targets = zip(*pairs, strict=True)
    vocabulary = Vocabulary(
        unit="character",
        source=(SPACE, *sorted(set().union(*sources) - {SPACE})),
        target=(SPACE, START, END, *sorted(set().union(*targets) - {SPACE})),
        source_words=word_counts([pair.source for pair in training]),
    )
    config = CharLstmConfig(
        source_vocabulary_size=len(vocabulary.source),
        target_vocabulary_size=len(vocabulary.target),
        units=recipe.units,
        source_length=max(map(len, sources)),
        target_length=max(map(len, targets)) + len(START + END),
    )
    return Dataset(vocabulary, config, training, validation)


def by_words(recipe: WordRnnRecipe, pairs: list[Pair], seed: int) -> Dataset:
    sides = [most_frequent(side, recipe.frequent_share) for side in zip(*pairs, strict=True)]
    known = [set(map(str.lower, words)) for words in sides]
    split = {text: WORD_OR_MARK.findall(text.lower()) for pair in pairs for text in pair}

    def is_kept(pair: Pair) -> bool:
        return all(
            words.issuperset(split[text]) and len(split[text]) <= (recipe.longest or math.inf)
            for words, text in zip(known, pair, strict=True)
        )

    rest, unfiltered = split_off(Random(seed).sample(pairs, len(pairs)), recipe.test_share)
    rest, test = list(filter(is_kept, rest)), list(filter(is_kept, unfiltered))
    training, validation = split_off(rest, recipe.validation_share)
    vocabulary = Vocabulary(
        unit="word",
        source=("", *sides[0]),
        target=("", *sides[1]),
        source_words=word_counts([pair.source for pair in training]),
    )
    config = WordRnnConfig(
        source_vocabulary_size=len(vocabulary.source),
        target_vocabulary_size=len(vocabulary.target),
        embedding_dim=recipe.embedding_dim,
        units=recipe.units,
        dropout=recipe.dropout,
        source_length=max(len(split[pair.source]) for pair in rest + test),
        target_length=max(len(split[pair.target]) for pair in rest + test),
    )
    return Dataset(vocabulary, config, training, validation, test, unfiltered)


def split_off(pairs: list[Pair], share: float) -> tuple[list[Pair], list[Pair]]:
    cut = round(len(pairs) * (1 - share))
    if not 0 < cut < len(pairs):
        raise EnfaceError(f"the recipe leaves {len(pairs)} pairs, too few to set {share:.0%} aside")
    return pairs[:cut], pairs[cut:]


def most_frequent(texts: Sequence[str], share: float) -> list[str]:
    counts = Counter(true_cased(texts, WORD_OR_MARK))
    return [word for word, _ in counts.most_common(math.ceil(len(counts) * share))]


def word_counts(texts: Sequence[str]) -> dict[str, int]:
    return dict(Counter(true_cased(texts, LETTERS)).most_common())


def true_cased(texts: Sequence[str], pattern: re.Pattern[str]) -> Iterable[str]:
    """Every word, spelt as it most often is inside a sentence: Tom, but not The."""
    inside = Counter(
        match[0]
        for text in texts
        for match in pattern.finditer(text)
        if not OPENS_SENTENCE.search(text[max(0, match.start() - 4) : match.start()])
    )
    usual = {word.lower(): word for word, _ in reversed(inside.most_common())}
    return (usual.get(word, word) for text in texts for word in pattern.findall(text.lower()))
