import pytest

from tests.translation.doubles import Model, shown, translate


@pytest.mark.parametrize(
    ("number", "written"),
    [
        ("1,318.45", "1 318,45"),
        ("1,318.45", "1.318,45"),
        ("€1,318.45", "1318,45 €"),
        ("12000", "12 000"),
        ("12:30", "12 h 30"),
        ("-5", "-5"),
        ("-$5", "-5 $"),
        (".5", "0,5"),
        ("1st", "1er"),
        ("9 a.m.", "9 h"),
        ("7 p.m.", "7 h du soir"),
    ],
)
def test_separators_may_follow_the_target_language(number, written):
    model = Model({f"It is {number} now.": [f"Voici {written} ici."]})
    assert translate(f"It is {number} now.", model) == f"Voici {written} ici."


@pytest.mark.parametrize(
    ("number", "written"),
    [
        ("47", "74"),
        ("47", "470"),
        ("47", "47,5"),
        ("47", "47 et 47"),
        ("2", "deux"),
        ("3.5", "35"),
        ("3.141", "3141"),
        ("-5", "5"),
        ("5pm", "17 h"),
        ("5pm", "5 h"),
        ("4:15 PM", "4 h 15"),
        ("12 a.m.", "12 heures"),
        ("$5", "5 €"),
        ("two", "2"),
    ],
)
def test_a_changed_lost_or_invented_digit_is_refused(number, written):
    answers = {f"It is {number} now.": [f"Voici {written} ici.", f"Voilà {number} ici."]}
    assert translate(f"It is {number} now.", Model(answers)) == f"Voilà {number} ici."


@pytest.mark.parametrize("written", ["2 :0", "2 : 0", "2: 0"])
def test_a_score_that_the_model_spaces_out_is_closed_up(written):
    assert translate("Won 2:0.", Model({"Won 2:0.": [f"Gagné {written}."]})) == "Gagné 2:0."


def test_a_number_that_the_model_always_changes_is_hidden_from_it():
    model = Model({"Close valve 9042.": ["Fermez la vanne 9024."]})
    assert translate("Close valve 9042.", model) == "Closeo valveo 9042."


def test_only_the_number_that_was_changed_is_hidden():
    model = Model({"Bus 47 comes at 5pm.": ["Le bus 47 vient à 17 h."]})
    translate("Bus 47 comes at 5pm.", model)
    assert model.seen[-1] == "Bus 47 comes at 71."


def test_figures_for_a_number_word_are_the_last_choice_and_must_be_right():
    source = "He drinks twelve cups."
    assert translate(source, Model({source: ["Il boit 12 tasses."]})) == "Il boit 12 tasses."
    assert translate(source, Model({source: ["Il boit 13 tasses."]})) == source


def test_a_hidden_price_gains_no_second_sign():
    answers = {"It is $40 now.": ["Voici 41 $ ici."], "It is 71 now.": ["Voici 71 $ ici."]}
    assert translate("It is $40 now.", Model(answers)).count("$") == 1


@pytest.mark.parametrize(
    ("number", "written"), [("$2.5M", "71"), ("5 PM", "71 heures"), ("7:30 pm", "71 ans")]
)
def test_a_number_is_hidden_with_its_ending(number, written):
    answers = {f"It is {number} now.": ["Voici 9 ici."], "It is 71 now.": [f"Voici {written} ici."]}
    assert translate(f"It is {number} now.", Model(answers)) == f"Voici {number} ici."


@pytest.mark.parametrize("written", ["Voici 71.", "Voici 71"])
def test_a_time_with_its_own_stop_ends_a_sentence_with_one(written):
    answers = {"It is 8 p.m. now.": ["Voici 9 ici."], "It is 71 now.": [written]}
    assert translate("It is 8 p.m. now.", Model(answers)) == "Voici 8 p.m."


def test_a_hidden_amount_keeps_the_unit_after_it():
    answers = {
        "It cost $2.5M years ago.": ["Voici 9 ans ici."],
        "It cost 71 years ago.": ["Voici 71 ans ici."],
    }
    assert translate("It cost $2.5M years ago.", Model(answers)) == "Voici $2.5M ans ici."


def test_a_price_takes_its_sign_into_its_tags():
    model = Model({"only $29 today": ["seulement 29 $ ce jour"]})
    assert translate("only <b>$29</b> today", model, format="html") == (
        "seulement <b>29 $</b> ce jour"
    )


def test_a_number_is_not_glued_to_the_word_before_it():
    assert translate("in 3 days", Model({"in 3 days": ["sous3 jours"]})) == "sous 3 jours"


def test_a_time_zone_is_not_a_new_sentence():
    assert shown("Come at 9 a.m. EST or 10 a.m. Be quick.") == [
        "Come at 9 a.m. EST or 10 a.m.",
        "Be quick.",
    ]
