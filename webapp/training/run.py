"""A training run from a recipe to a model, resumable from its folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from random import Random

from webapp.errors import EnfaceError
from webapp.store.folder import ModelContents, StoredModel, open_model, write_model
from webapp.store.hub import Checkpoint
from webapp.store.t5 import import_t5
from webapp.training.cleaning import clean, tidy
from webapp.training.copy_only import free_to_write, with_copy_only
from webapp.training.corpus import Pair, corpus_files, read_corpus
from webapp.training.loop import Trainer
from webapp.training.mixture import Mixture
from webapp.training.recipe import OFFICE_PHRASES, Recipe
from webapp.training.vocabulary import adapt_vocabulary

VOCABULARY_SAMPLE = 200_000
DEV_PAIRS = 150


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    data: Sequence[Path]
    dev: Sequence[Path]
    folder: Path
    seed: int
    precision: str
    start: StoredModel | None = None
    """A trained model to go on from, in place of the recipe's base."""

    def train(self, seconds: float) -> Trainer:
        corpora = self._corpora()
        dev = {name: self._read(path)[:DEV_PAIRS] for name, path in corpus_files(self.dev).items()}
        start = self._starting_model(corpora)
        mixture = Mixture(self.recipe, corpora, start.tokenizer, self.seed)
        trainer = Trainer(
            start, mixture, self.recipe.schedule, self.folder, self.seed, self.precision
        )
        trainer.train(dev, seconds)
        return trainer

    def _files(self) -> dict[str, Path]:
        files = corpus_files([OFFICE_PHRASES]) | corpus_files(self.data)
        if missing := [name for name in self.recipe.corpora if name not in files]:
            raise EnfaceError(f"the recipe needs corpora that --data lacks: {', '.join(missing)}")
        return {name: files[name] for name in self.recipe.corpora}

    def _corpora(self) -> dict[str, list[Pair]]:
        return {
            name: self._read(path, self.recipe.corpora[name].limit)
            for name, path in self._files().items()
        }

    def _every_pair(self) -> list[Pair]:
        """With those past a corpus's limit and those that cleaning drops."""
        source, target = self.recipe.source, self.recipe.target
        corpora = (read_corpus(path, source, target) for path in self._files().values())
        return [tidy(pair, target) for corpus in corpora for pair in corpus.pairs]

    def _read(self, path: Path, limit: int | None = None) -> list[Pair]:
        source, target = self.recipe.source, self.recipe.target
        pairs = clean(read_corpus(path, source, target).pairs[:limit], target)
        if not pairs:
            raise EnfaceError(f"no pair of {path} is left after cleaning")
        return pairs

    def _starting_model(self, corpora: Mapping[str, list[Pair]]) -> ModelContents:
        """Read back from disk, so that the decoder learns from the int8 encoder that will serve."""
        path, recipe = self.folder / "start", self.recipe
        if not path.exists():
            write_model(path, self._first_model(corpora))
        start = open_model(path)
        if (start.manifest.source, start.manifest.target) != (recipe.source, recipe.target):
            raise EnfaceError(f"{self.folder} holds a run for {start.manifest.pair}")
        fields = {"description": recipe.description, "decoding": recipe.decoding}
        return replace(start.read(), manifest=start.manifest.model_copy(update=fields))

    def _first_model(self, corpora: Mapping[str, list[Pair]]) -> ModelContents:
        if self.start:
            return free_to_write(self.start.read(), chain(*corpora.values()))
        recipe = self.recipe
        base = import_t5(Checkpoint(recipe.base), (recipe.source, recipe.target), recipe.prefix)
        model = adapt_vocabulary(base, recipe.vocabulary, self._sample(corpora))
        return with_copy_only(model, self._every_pair()) if recipe.vocabulary.copy_only else model

    def _sample(self, corpora: Mapping[str, list[Pair]]) -> list[Pair]:
        """About what training will see, without repeats."""
        total = sum(corpus.weight for corpus in self.recipe.corpora.values())
        sample = []
        for name, pairs in corpora.items():
            count = round(VOCABULARY_SAMPLE * self.recipe.corpora[name].weight / total)
            sample += Random(self.seed).sample(pairs, min(count, len(pairs)))
        return sample
