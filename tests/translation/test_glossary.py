import pytest

from tests.translation.doubles import Model, shown, translate
from webapp.errors import EnfaceError

TERMS = {"tenant": "preneur", "lease": "bail", "Lease Agreement": "acte", "mail": "courrier"}


def test_a_term_is_first_shown_translated_so_that_its_article_agrees():
    model = Model({"The preneur pays.": ["Le preneur paie."]})
    assert translate("The tenant pays.", model, glossary=TERMS) == "Le preneur paie."


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("the tenant and the tenant", "theo preneur ando theo preneur"),
        ("Tenant pays", "Preneur payso"),
        ("the Tenant pays", "theo Preneur payso"),
        ("THE TENANT PAYS", "THEO PRENEUR PAYSO"),
        ("a lease\u00a0agreement or lease", "ao acte oro bail"),
        ("the lieutenant sends e-mail", "theo lieutenanto sendso eo-mailo"),
        ("see example.org/tenant", "seeo example.org/tenant"),
    ],
)
def test_whole_words_in_any_case_longest_first(text, translation):
    assert translate(text, glossary=TERMS) == translation


def test_the_longest_term_wins_even_when_it_starts_later():
    terms = {"red car": "rouge", "car insurance": "police"}
    assert translate("red car insurance", glossary=terms) == "redo police"


def test_a_term_alone_needs_no_model():
    assert shown("Tenant", glossary=TERMS) == []
    assert translate("Tenant", glossary=TERMS) == "Preneur"


def test_a_term_may_hold_letters_that_the_model_cannot_write():
    assert translate("the firm pays", glossary={"firm": "会社"}) == "theo 会社 payso"
    model = Model({"the compania pays": ["la compania paie"]})
    assert translate("the firm pays", model, glossary={"firm": "compañía"}) == "la compañía paie"


def test_french_elides_before_a_term_that_was_hidden():
    model = Model({"The acheteur pays.": ["Le client paie."], "The X1 pays.": ["Le X1 paie."]})
    assert translate("The buyer pays.", model, glossary={"buyer": "acheteur"}) == "L'acheteur paie."


def test_an_unfinished_entry_deletes_nothing_and_a_term_adds_no_line():
    assert translate("the dog", glossary={"dog": " ", "": "x"}) == "theo dogo"
    assert translate("dog", glossary={"dog": "bon\nchien"}) == "bon chien"


def test_an_overlong_term_is_refused():
    with pytest.raises(EnfaceError, match="200 characters"):
        translate("dog", glossary={"a " * 200: "b"})


def test_an_acronym_does_not_match_the_pronoun_that_it_spells():
    assert translate("ask IT about it", glossary={"IT": "DSI"}) == "asko DSI abouto ito"
