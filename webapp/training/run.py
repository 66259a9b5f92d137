"""A training run from a recipe to a model, resumable from its folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from webapp.errors import EnfaceError
from webapp.store import t5
from webapp.store.folder import ModelContents, open_model, write_model
from webapp.store.hub import fetch_checkpoint
from webapp.training.cleaning import clean
from webapp.training.corpus import Pair, corpus_files, read_pairs
from webapp.training.loop import Trainer
from webapp.training.mixture import Mixture
from webapp.training.recipe import Recipe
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

    def train(self, deadline: float) -> Trainer:
        corpora = self._corpora()
        start = self._starting_model(corpora)
        mixture = Mixture(self.recipe, corpora, start.tokenizer, self.seed)
        trainer = Trainer(
            start, mixture, self.recipe.schedule, self.folder, self.seed, self.precision
        )
        dev = {
            name: clean(read_pairs(path), self.recipe.target)[:DEV_PAIRS]
            for name, path in corpus_files(self.dev).items()
        }
        trainer.train(dev, deadline)
        return trainer

    def _corpora(self) -> dict[str, list[Pair]]:
        files = corpus_files(self.data)
        if missing := [name for name in self.recipe.corpora if name not in files]:
            raise EnfaceError(f"the recipe needs corpora that --data lacks: {', '.join(missing)}")
        return {
            name: clean(read_pairs(files[name])[: corpus.limit], self.recipe.target)
            for name, corpus in self.recipe.corpora.items()
        }

    def _starting_model(self, corpora: Mapping[str, list[Pair]]) -> ModelContents:
        """Read back from disk, so that the decoder learns from the int8 encoder it will serve with."""
        path, recipe = self.folder / "start", self.recipe
        if not path.exists():
            checkpoint = fetch_checkpoint(recipe.base, t5.FILES)
            base = t5.import_t5(checkpoint, recipe.source, recipe.target, recipe.prefix)
            write_model(path, adapt_vocabulary(base, recipe.vocabulary, self._sample(corpora)))
        return open_model(path).read()

    def _sample(self, corpora: Mapping[str, list[Pair]]) -> list[Pair]:
        """About what training will see, without repeats."""
        total = sum(corpus.weight for corpus in self.recipe.corpora.values())
        sample = []
        for name, pairs in corpora.items():
            count = round(VOCABULARY_SAMPLE * self.recipe.corpora[name].weight / total)
            sample += Random(self.seed).sample(pairs, min(count, len(pairs)))
        return sample
