import pytest

from tests.translation.doubles import Model, hypothesis, result, translate, word_for_word
from webapp.inference.interface import Hypothesis

SOURCE = "The old bridge over the river is closed today."
GOOD = "Le vieux pont sur la rivière est fermé ce jour."


@pytest.mark.parametrize(
    "bad",
    [
        "",
        "...",
        "Le pont.",
        SOURCE,
        "Le old bridge over the river is closed today.",
        "Le vieux pont pont pont sur la rivière est fermé.",
        "Le pont est fermé, le pont est fermé, le pont est fermé.",
        "Le vieux ⁇ sur la rivière est fermé ce jour.",
        "Le vieux <unk> sur la rivière est fermé ce jour.",
        "Le vieux \ue003 sur la rivière est fermé ce jour.",
        "Le vieux X1 sur la rivière est fermé ce jour.",
        Hypothesis("Le vieux pont sur la rivière est fermé ce", -0.1, finished=False),
    ],
)
def test_the_next_hypothesis_is_used(bad):
    translation = result(SOURCE, Model({SOURCE: [bad, GOOD]}))
    assert (translation.text, translation.sentences[0].status) == (GOOD, "ok")


@pytest.mark.parametrize("bad", ["soupe soupe", "soupe, potage", "la soupe est un bon plat chaud"])
def test_one_word_gives_a_word_or_two(bad):
    assert translate("soup", Model({"soup": [bad, "soupe"]})) == "soupe"


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("table", "table"),
        ("please", "s'il vous plaît"),
        ("We meet today.", "Nous nous voyons ce jour."),
        ("No, no, no, no!", "Non, non, non, non !"),
        ("John Smith", "John Smith"),
    ],
)
def test_what_only_looks_like_a_runaway_is_kept(source, target):
    translation = result(source, Model({source: [target, "autre chose"]}))
    assert (translation.text, translation.sentences[0].status) == (target, "ok")


def test_a_sentence_with_no_sound_hypothesis_is_left_as_typed_and_marked():
    translation = result("It’s LATE now.", Model({"It's LATE now.": [""], "It's late now.": [""]}))
    assert (translation.text, translation.sentences[0].status) == ("It’s LATE now.", "untranslated")


def test_a_dropped_clause_is_recovered_by_translating_the_clauses_apart():
    source = "The supervisor opens the entrance every morning, and we go in to do our job."
    kept = word_for_word(source[: source.index(",")])
    translation = result(source, Model({source: [hypothesis(source, kept)]}))
    assert translation.text == translate(source)
    assert translation.sentences[0].status == "repaired"


def test_a_terse_translation_that_cannot_be_bettered_is_kept_and_marked():
    model = Model({"Open it (now).": ["Ouvrez vite.", "Ouvre vite."]})
    translation = result("Open it (now).", model, alternatives=1)
    assert translation.alternatives == ("Ouvre vite.",)
    assert (translation.text, translation.sentences[0].status) == ("Ouvrez vite.", "unsure")


def test_a_sentence_already_in_the_target_language_is_not_bent_by_retries():
    source = "Je voudrais réserver une table pour deux personnes ce soir, près de la fenêtre."
    assert translate(source, Model({source: [source, GOOD + " Merci bien à vous."]})) == source


@pytest.mark.parametrize(
    ("source", "answers", "target"),
    [
        ("Hi Sam", {"Hi Sam": ["Sam", "Salut Sam"]}, "Salut Sam"),
        ("Hi {a}, come", {"Hi X1, come": ["X1, venez", "Salut X1, venez"]}, "Salut {a}, venez"),
        ("To {name}", {"To X1": ["X1", "Pour X1"]}, "Pour {name}"),
    ],
)
def test_a_short_word_beside_a_span_is_not_dropped(source, answers, target):
    assert translate(source, Model(answers)) == target
