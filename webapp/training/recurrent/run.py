"""A recurrent model from its recipe: the data, the training and the model with its card."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from webapp.errors import EnfaceError
from webapp.models.config import TokenizerConfig
from webapp.models.vocabulary import END, START, VOCABULARY_FILE
from webapp.store.folder import ModelContents
from webapp.store.manifest import Decoding, Manifest
from webapp.store.network import build_recurrent_network
from webapp.store.weights import as_stored
from webapp.training.corpus import corpus_files, read_corpus
from webapp.training.recurrent.datasets import Dataset, prepare
from webapp.training.recurrent.loop import RecurrentTrainer
from webapp.training.recurrent.recipe import RecurrentRecipe
from webapp.training.recurrent.scores import score_table


def read_dataset(recipe: RecurrentRecipe, data: Sequence[Path], seed: int) -> Dataset:
    files = corpus_files(data)
    if len(files) != 1 and recipe.corpus not in files:
        raise EnfaceError(f"--data must give one file, or one named {recipe.corpus} among them")
    path = files.get(recipe.corpus) or next(iter(files.values()))
    return prepare(recipe, read_corpus(path, recipe.source, recipe.target).pairs, seed)


def trained_model(trainer: RecurrentTrainer, name: str, command: str) -> ModelContents:
    recipe, data, history = trainer.recipe, trainer.data, trainer.history
    vocabulary = data.vocabulary
    start, end = (
        map(vocabulary.target.index, (START, END)) if vocabulary.unit == "character" else (0, 0)
    )
    longest = max(len(vocabulary.split(pair.source)) for pair in data.training)
    manifest = Manifest(
        source=recipe.source,
        target=recipe.target,
        description=recipe.description,
        architecture=data.config,
        tokenizer=TokenizerConfig(end_id=end, start_ids={"auto": start}),
        decoding=Decoding(beam_size=1, max_source_tokens=longest, unsure_below=recipe.unsure_below),
    )
    weights = {name: it.numpy() for name, it in trainer.network.named_weights().items()}
    files = {VOCABULARY_FILE: vocabulary.model_dump_json().encode()}
    model = ModelContents(manifest, files, as_stored(weights))
    card = f"""# {name}

{recipe.description}. It was trained on phrases of up to {longest} {vocabulary.unit}s.

## Training

    {command}

{len(history.epochs)} epochs over {len(data.training):,} pairs, which took \
{history.processor_seconds / 60:.0f} minutes of processor time.
Last epoch, for each {vocabulary.unit} with padding: {history.epochs[-1]}.

Data: {recipe.credit or recipe.corpus}.

## Scores

{score_table(build_recurrent_network(model), data)}
"""
    return replace(model, card=card)
