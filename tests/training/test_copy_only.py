"""Which target pieces are copy-only, and which of those a sentence may use."""

import json

import pytest

from tests.support.tiny import tiny_model
from webapp.models.copy_only import COPY_ONLY_FILE, CopyOnly, copy_only_file
from webapp.resources import ROOT
from webapp.store.folder import open_model, write_model
from webapp.training import copy_only
from webapp.training.copy_only import free_to_write, with_copy_only
from webapp.training.corpus import Pair

PIECES = ["▁Zürich", "▁Big", "▁Leipzig", "berry", "NYSE"]


@pytest.fixture(scope="module")
def french():
    return open_model(ROOT / "model_store" / "en-fr")


@pytest.fixture
def model(french, monkeypatch):
    """With the French pieces, and content with any number of pairs."""
    monkeypatch.setattr(copy_only, "FEWEST_PAIRS", 3)
    model = tiny_model()
    model.tokenizer_files.update(french.tokenizer.files)
    del model.tokenizer_files[COPY_ONLY_FILE]
    return model


def listed(model):
    return set(json.loads(model.tokenizer_files[COPY_ONLY_FILE]))


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("Nothing here.", []),
        ("", []),
        ("From Zurich to Leipzig's fair", ["▁Zürich", "▁Leipzig"]),
        ("Zu\u0308rich", ["▁Zürich"]),
        ("the big one", ["▁Big"]),
        ("(anti-LEIPZIG)", ["▁Leipzig"]),
        ("A BlackBerry on the NYSE100, a BlackBerry", ["berry", "NYSE"]),
        ("Leip zig", []),
    ],
)
def test_a_sentence_may_use_the_pieces_that_it_spells(french, text, spelt):
    target = french.tokenizer.target
    found = CopyOnly(target, copy_only_file(PIECES)).spelt_in(text)
    assert found == sorted(map(target.piece_to_id, spelt))


def test_a_piece_is_copy_only_unless_two_translations_need_it_unprompted(model):
    pairs = [Pair(f"the house {at} in leipzig", f"la maison {at} à Leipzig") for at in range(2)]
    pieces = listed(with_copy_only(model, [*pairs, Pair("the city", "Zürich")]))
    assert {"▁Leipzig", "▁Zürich"} <= pieces
    assert pieces.isdisjoint({"▁maison", "▁la", "z", "▁Z", "▁29", "</s>", "<formal>", "..."})


def test_little_text_makes_no_piece_copy_only(model):
    few = with_copy_only(model, [Pair("the house", "la maison")] * 5)
    assert few.tokenizer.copy_only.ids == []


def test_further_training_frees_what_one_translation_needs(model, tmp_path):
    model.tokenizer_files[COPY_ONLY_FILE] = copy_only_file(PIECES)
    pairs = [Pair("head office", "le siège de Leipzig"), Pair("in Zurich", "à Zürich")]
    stored = write_model(tmp_path / "tuned", free_to_write(model, pairs))
    assert listed(open_model(stored.path).read()) == set(PIECES) - {"▁Leipzig"}
