import pytest

from tests.translation.doubles import translate


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("Dear Ana,", "Dearo Ana,"),
        ("Hello, Grace, come in", "Helloo, Grace, comeo ino"),
        ("ask Mr. Green", "asko Mro. Green"),
        ("ask Okafor or José", "asko Okafor oro José"),
        ("Kind regards,\nMark Brown\nSales", "Kindo regardso,\nMark Brown\nSaleso"),
    ],
)
def test_a_person_keeps_their_name(text, translation):
    assert translate(text) == translation


def test_a_line_after_thanks_is_not_always_a_signature():
    assert translate("Thanks,\nCustomer Support") == "Thankso,\nCustomero supporto"


def test_places_and_peoples_are_still_translated():
    assert translate("see London and Slovakians") == "seeo Londono ando Slovakianso"
    assert translate("an Uzbek in Senegal") == "ano Uzbeko ino Senegalo"


def test_what_follows_a_greeting_or_thanks_is_not_always_a_name():
    assert translate("Hello, Welcome to it") == "Helloo, Welcomeo too ito"
    assert translate("Thank you\nPlease Come Again") == "Thanko youo\nPleaseo comeo againo"
