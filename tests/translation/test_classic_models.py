"""The two bundled recurrent models, through the whole translator."""

from contextlib import closing

import pytest

from tests.translation.doubles import bundled_store
from webapp.inference.engine import Engine
from webapp.translation.results import Options
from webapp.translation.translator import Translator

CHARACTERS, WORDS = "en-fr-char-lstm", "en-es-word-rnn"
LONG = "I want to go home because I am very tired and it is too late to work today."
both = pytest.mark.parametrize("model", [CHARACTERS, WORDS])


@pytest.fixture(scope="module")
def translate():
    with closing(Engine(bundled_store())) as engine:

        def translate(text, model, **options):
            target = model.split("-")[1]
            return Translator(engine).translate([text], Options("en", target, model, **options))[0]

        yield translate


def test_they_are_small_and_never_a_default():
    store = bundled_store()
    assert store.named(CHARACTERS).size + store.named(WORDS).size < 20e6
    assert [model.name for model in store.defaults.values()] == ["en-es", "en-fr"]


@pytest.mark.parametrize(
    ("model", "text", "expected"),
    [
        (CHARACTERS, "I like cats.", "J'aime les chats."),
        (CHARACTERS, "i like cats", "aime les chats"),
        (CHARACTERS, "I’m tired.", "Je suis fatigu"),
        (CHARACTERS, "I LIKE CATS.", "J'AIME LES CHATS."),
        (WORDS, "I like cats.", "Me gustan los gatos."),
        (WORDS, "I like cats", "Me gustan los gatos"),
        (WORDS, "Where is Tom?", "¿Dónde está Tom?"),
        (WORDS, "I LIKE CATS.", "ME GUSTAN LOS GATOS."),
    ],
)
def test_a_short_phrase_is_translated(translate, model, text, expected):
    assert expected in translate(text, model).text


@both
@pytest.mark.parametrize("ending", ["", ",", ":"])
def test_a_phrase_with_no_stop_gains_none(translate, model, ending):
    whole = translate("I like cats.", model).text
    assert translate(f"I like cats{ending}", model).text.replace(" :", ":") == whole[:-1] + ending


@both
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("I like Zanzibar.", "Zanzibar"),
        ("I like photosynthesis.", "photosynthesis"),
        ("Photosynthesis", "Photosynthesis"),
        ("I like 東京.", "東京"),
        ("I am 😀 hungry.", "😀"),
        ("I am 4711.", "4711"),
        ("Go to https://example.com/a", "https://example.com/a"),
    ],
)
def test_what_a_model_does_not_know_is_kept_and_its_sentence_marked(translate, model, text, kept):
    result = translate(text, model)
    assert kept in result.text
    assert result.sentences
    assert "ok" not in {sentence.status for sentence in result.sentences}


@both
def test_a_long_sentence_is_translated_in_marked_parts_that_cover_it(translate, model):
    parts = translate(LONG, model).sentences
    assert " ".join(LONG[slice(*part.source)] for part in parts) == LONG
    assert "ok" not in {part.status for part in parts}


@both
def test_markup_survives_without_an_alignment(translate, model):
    text = translate("<p>I am <b>hungry</b>.</p>", model, format="html").text
    assert [text.count(tag) for tag in ("<p>", "<b>", "</b>", "</p>")] == [1] * 4
    assert "hungry" not in text
