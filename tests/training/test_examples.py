import re
from random import Random

import pytest

from webapp.training.cleaning import clean, house_style
from webapp.training.corpus import Pair
from webapp.training.examples import Varier
from webapp.training.recipe import Variations

STAND_INS = ["X1", "X2", "X3", "X4", "X5", "X6"]
NEVER = dict.fromkeys(Variations.model_fields, 0.0)
PAIR = Pair(
    "On Monday, Tom sent the invoice to IBM for 250 euros.",
    "Lundi, Tom a envoyé la facture à IBM pour 250 euros.",
)


def varied(pair=PAIR, seed=0, **chances):
    sentences = [Pair("We met Okonkwo.", "Nous avons vu Okonkwo.")]
    varier = Varier(
        Variations(**NEVER | chances), STAND_INS, sentences, [Pair("invoice", "facture")]
    )
    return varier.vary(pair, Random(seed))


@pytest.mark.parametrize(
    ("change", "source", "target"),
    [
        ("rare_names", "Monday, Okonkwo sent", "Lundi, Okonkwo a envoyé"),
        ("inline_term", "sent the facture to", "envoyé la facture à"),
        ("no_final_stop", "euros$", "euros$"),
        ("lower_case", "^on Monday", "^lundi"),
    ],
)
def test_a_variation_changes_both_sides_alike(change, source, target):
    pair = varied(**{change: 1.0})
    assert re.search(source, pair.source)
    assert re.search(target, pair.target)


@pytest.mark.parametrize("seed", range(20))
def test_stand_ins_and_numbers_appear_once_on_each_side(seed):
    source, target = varied(seed=seed, stand_ins=1.0, rare_numbers=1.0)
    used = re.findall(r"X\d", source)

    assert len(used) == len(set(used)) >= 3
    assert sorted(used) == sorted(re.findall(r"X\d", target))
    assert re.findall(r"\d+", source) == re.findall(r"\d+", target)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("C’est ma soeur\u202f!", "fr", "C'est ma sœur !"),
        ("Il dit: “viens”?", "fr", "Il dit : « viens » ?"),
        ("À 12:30, un coefficient", "fr", "À 12:30, un coefficient"),
        ("Dijo «hola»…", "es", 'Dijo "hola"...'),
    ],
)
def test_targets_get_one_typography(text, language, expected):
    assert house_style(text, language) == expected


@pytest.mark.parametrize(
    "bad",
    [
        Pair("Room 12 is free.", "La salle 21 est libre."),
        Pair("It was a long and very tiring day for all of us.", "Dur."),
        Pair("They left early. Nobody knew why.", "Ils sont partis tôt sans raison."),
        Pair("This was left in English.", "This was left in English."),
    ],
)
def test_pairs_that_lose_or_change_text_are_dropped(bad):
    assert clean([PAIR, bad, PAIR], "fr") == [PAIR]


def test_spanish_keeps_to_one_informal_you():
    with_tu = Pair("Do you have time?", "¿Tienes tiempo?")
    with_vos = [Pair("Do you have time?", "¿Tenés tiempo?"), Pair("With you.", "Con vos.")]
    assert clean([with_tu, *with_vos], "es") == [with_tu]
    assert clean([Pair("Your keys.", "Vos clés.")], "fr") == [("Your keys.", "Vos clés.")]
