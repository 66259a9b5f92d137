"""Tiny versions of the two classic models, from a file of pairs to a translation."""

import itertools
import re
from contextlib import closing

import numpy as np
import pytest

from tests.support.command import enface
from webapp.inference.engine import Engine
from webapp.store.catalog import ModelStore
from webapp.training.corpus import Pair
from webapp.training.recipe import read_recipe
from webapp.training.recurrent.datasets import Examples, prepare
from webapp.translation.results import Options
from webapp.translation.translator import Translator

NOUNS = {"Tom": "Tom", "It": "Ça", "He": "Il"}
VERBS = {"ate": "mange", "ran": "file"}
PAIRS = {
    f"{noun} {verb}.": f"{NOUNS[noun]} {VERBS[verb]}."
    for noun, verb in itertools.product(NOUNS, VERBS)
}
COMMON = 'source = "en"\ntarget = "fr"\ncorpus = "toy"\nunits = 32\nbatch_size = 12\n'
RECIPES = {
    "characters": 'family = "char-lstm"\nepochs = 25\nlearning_rate = 0.01\ndecay_share = 0.5',
    "words": (
        'family = "word-rnn"\nepochs = 12\nlearning_rate = 0.02\n'
        "embedding_dim = 16\nfrequent_share = 1"
    ),
}


def train(name, *more):
    return enface("train", f"{name}.toml", "--data", "toy.tsv", "--name", name, *more)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recurrent")
    lines = "".join(f"{source}\t{target}\n" for source, target in PAIRS.items())
    (folder / "toy.tsv").write_text("en\tfr\n" + lines * 30, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENFACE_MODEL_STORE", str(folder / "store"))
        patch.chdir(folder)
        for name, recipe in RECIPES.items():
            (folder / f"{name}.toml").write_text(COMMON + recipe, "utf-8")
        assert "Time is up" in train("words", "--minutes", 1e-9).stdout
        assert train("words").stderr.startswith("Epoch 2:")
        train("characters")
        yield folder


@pytest.fixture(scope="module", params=["litert", "keras"])
def translator(folder, request):
    store = ModelStore(folder / "store", folder / "nothing")
    engine = Engine(store, runtime=request.param, cache_folder=folder / "cache")
    with closing(engine):
        yield Translator(engine)


@pytest.mark.parametrize("name", RECIPES)
def test_it_learns_a_small_corpus_and_serves_it_from_the_store(translator, name):
    results = translator.translate(list(PAIRS), Options("en", "fr", model=name))
    assert [result.text for result in results] == list(PAIRS.values())
    assert {result.sentences[0].status for result in results} == {"ok"}


def test_an_epochs_figures_are_for_all_its_batches():
    from webapp.training.recurrent.loop import batches, means

    labels = np.arange(5)[:, None]
    examples = Examples({}, labels, np.ones(5))
    assert means(lambda _, labels: [labels.mean(), 1], batches(examples, 2)) == (2, 1)


def test_the_cards_give_the_scores(folder):
    characters, words = ((folder / "store" / name / "README.md").read_text() for name in RECIPES)
    assert "| Validation | 36 | " in characters
    assert re.search(r"\| Filtered test set \| 36 \| .* \| 100.0 \|", words)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tune", "words", "--data", "toy.tsv", "--name", "x"], "needs a Transformer"),
        (["train", "en-fr", "--data", "toy.tsv", "--from", "words"], "needs a Transformer"),
        (["train", "en-fr", "--data", "toy.tsv", "--epochs", 1], "--tokens, not --epochs"),
        (["train", "words.toml", "--data", "toy.tsv", "--tokens", 9], "takes no --dev"),
        (["train", "words.toml", "--data", "toy.tsv", "--run", "runs/characters"], "another model"),
        (["models", "default", "words"], "cannot be the default beside en-fr"),
    ],
)
def test_what_does_not_suit_a_model_is_refused(folder, arguments, message):
    result = enface(*arguments)
    assert result.exit_code
    assert message in result.stderr


def test_characters_are_taught_between_a_tab_and_a_newline_and_padded_with_spaces():
    pairs = [Pair("Go.", "Va !"), *[Pair("Run!", "Cours !")] * 3, Pair("Stop it", "Arrête")]
    data = prepare(read_recipe("en-fr-char-lstm"), pairs, seed=0)
    examples, vocabulary = data.examples(pairs[:1]), data.vocabulary

    def spelt(ids, symbols):
        return "".join(symbols[each] for each in ids[0])

    assert data.validation == pairs[-1:]
    assert spelt(examples.inputs["source"], vocabulary.source) == "Go.    "
    assert spelt(examples.inputs["target"], vocabulary.target) == "\tVa !\n   "
    assert spelt(examples.labels, vocabulary.target) == "Va !\n    "
    assert examples.lengths.tolist() == [5]


def test_words_are_numbered_by_frequency_and_pairs_with_rare_ones_left_out():
    common = [Pair("See Tom Tom", "Mira Tom Tom")] * 50
    rare = [Pair(f"See {letter}", f"Mira {letter}") for letter in "abcdefgh"]
    data = prepare(read_recipe("en-es-word-rnn"), common + rare, seed=0)

    assert data.vocabulary.source == ("", "Tom", "see")
    assert data.training + data.validation + data.test == common
    assert len(data.unfiltered) == 12
    assert data.vocabulary.decode([2, 1, 0]) == "Mira Tom"
