from dataclasses import replace
from string import ascii_lowercase
from types import SimpleNamespace

import pytest

from tests.translation.doubles import Model, bundled_store, result, translator_for
from webapp.errors import EnfaceError
from webapp.inference.interface import Hypothesis
from webapp.store.manifest import Decoding
from webapp.translation.results import Options

FRENCH = Options("en", "fr")
BOXES = [f"Box {number} is empty." for number in range(600)]


def store_with(**manifest):
    tokenizer = bundled_store().named("en-fr").tokenizer
    stored = SimpleNamespace(
        name="pulled",
        spelling=tokenizer,
        manifest=SimpleNamespace(decoding=Decoding(), is_classic=False, **manifest),
    )
    return SimpleNamespace(select=lambda *_: stored)


def test_the_same_language_gives_the_text_back():
    assert translator_for(None).translate(["a  b"], Options("en", "en"))[0].text == "a  b"


def test_an_unknown_pair_is_refused_by_the_call_itself():
    with pytest.raises(EnfaceError, match="en-xx"):
        translator_for(Model()).stream(["a"], Options("en", "xx"))


@pytest.mark.parametrize(
    ("supported", "asked", "used"),
    [
        (True, None, "formal"),
        (True, "auto", "auto"),
        (True, "informal", "informal"),
        (False, None, "auto"),
        (False, "auto", "auto"),
    ],
)
def test_formality(supported, asked, used):
    model = Model()
    translator = translator_for(model, store_with(supports_formality=supported))
    translator.translate(["Come in."], replace(FRENCH, formality=asked))
    assert model.formality == used


def test_a_register_that_the_model_lacks_is_refused():
    translator = translator_for(Model(), store_with(supports_formality=False))
    with pytest.raises(EnfaceError, match="pulled cannot choose between formal and informal"):
        translator.stream(["Come in."], replace(FRENCH, formality="formal"))


def test_another_source_language_may_have_letters_that_the_model_cannot_write():
    model = Model({"Die Größe ist gut.": ["The size is good."]})
    model.can_copy = str.isascii
    translator = translator_for(model, store_with(supports_formality=False))
    assert translator.translate(["Die Größe ist gut."], Options("de", "en"))[0].text == (
        "The size is good."
    )


@pytest.mark.parametrize(
    ("text", "form"),
    [("🎉 Red car.\n\nOld dog.", "text"), ("<p>&copy; Red <b>car</b>.<p>Old dog.", "html")],
)
def test_details_point_into_the_whole_source_and_translation(text, form):
    translation = result(text, format=form)
    second = translation.sentences[1]
    assert text[slice(*second.source)] == "Old dog."
    assert translation.text[slice(*second.target)] == "Oldo dogo."
    links = [link for sentence in translation.sentences for link in sentence.alignment]
    assert [(text[a:b], translation.text[c:d]) for a, b, c, d in links] == [
        ("Red", "Redo"), ("car", "caro"), (".", "."), ("Old", "Oldo"), ("dog", "dogo"), (".", "."),
    ]  # fmt: skip


def test_a_sentence_of_low_confidence_is_marked():
    model = Model({"Come in.": [Hypothesis("Entrez.", -2.0)]})
    unsure, sure = result("Come in. Sit down.", model).sentences
    assert (unsure.status, sure.status) == ("unsure", "ok")
    assert 0 < unsure.confidence < sure.confidence < 1


def test_alternatives_are_checked_and_do_not_change_the_translation():
    class WiderIsDifferent(Model):
        def search(self, request):
            wide = ["Venez X1.", "Venez.", "Entrez X1.", "Passez X1."]
            return [Hypothesis(text, -0.1) for text in (wide if request.beam_size else wide[2:3])]

    translation = result("- Enter {a}.", WiderIsDifferent(), alternatives=3)
    assert translation.text == "- Entrez {a}."
    assert translation.sentences[0].alternatives == ("Venez {a}.", "Passez {a}.")
    assert translation.alternatives == ("- Venez {a}.", "- Passez {a}.")


def test_a_stream_gives_every_item_in_order_with_rising_progress():
    chunks = list(translator_for(Model()).stream(["", "One. Two.", "42", "Three."], FRENCH))
    assert [(chunk.index, chunk.text) for chunk in chunks if chunk.text] == [
        (1, "Oneo."), (1, " Twoo."), (2, "42"), (3, "Threeo."),
    ]  # fmt: skip
    assert chunks[0].index == 0
    progress = [chunk.progress for chunk in chunks]
    assert progress == sorted(progress)
    assert progress[-1] == 1


def test_a_sentence_is_given_as_it_finishes():
    model = Model()
    assert next(translator_for(model).stream(BOXES, FRENCH)).text == "Boxo 0 iso emptyo."
    assert model.requests == [(BOXES[0], None)]


def test_every_sentence_may_need_a_retry():
    model = Model({box: ["", f"Case {number} vide."] for number, box in enumerate(BOXES)})
    translations = translator_for(model).translate(BOXES, FRENCH)
    assert [each.text for each in translations] == [f"Case {number} vide." for number in range(600)]


@pytest.mark.parametrize(("words", "beams"), [(20, [None, 5, 5]), (21, [None, None])])
def test_only_a_short_sentence_is_tried_with_a_wider_beam(words, beams):
    source = " ".join(f"w{letter}" for letter in ascii_lowercase[:words])
    translation = source.replace("w", "m")
    model = Model({f"{source} 47.": [f"{translation} 74."]})
    assert result(f"{source} 47.", model).text.endswith("o 47.")
    assert [request.beam_size for request in model.requests] == beams
